"""Users' text, on its way in and on its way out."""

import csv
import os

import jax
import numpy as np
import pytest

import jaxcheckers as jc
from jaxcheckers.support import bits
from jaxcheckers.support.errors import printable
from jaxcheckers.support.parsing import parse_json, parse_toml
from jaxcheckers.support.writing import write_csv


@pytest.mark.parametrize(
    ("parse", "text", "cause"),
    [
        (parse_json, "[1" + "0" * 300 + "]", "over 300 digits"),
        (parse_json, "[-" + "9" * 5000 + "]", "over 300 digits"),
        (parse_json, "[" * 100_000, "nested too deeply"),
        (parse_json, '{"a": 1, "a": 2}', "'a' is given twice"),
        (parse_json, '{\n"a": }', "not JSON.*line 2"),
        (parse_toml, "a = " + "9" * 5000, "over 300 digits"),
        (parse_toml, "a = [{b = 0x" + "f" * 5000 + "}]", "over 300 digits"),
        (parse_toml, "a = " + "[" * 100_000, "nested too deeply"),
        (parse_toml, "a = 1\nb = c", "not TOML.*line 2"),
    ],
    ids=range(9),
)
def test_text_that_cannot_be_parsed_gets_one_line(parse, text, cause):
    with pytest.raises(jc.InputError, match=f"^my.file.*{cause}"):
        parse(text, "my.file")


def test_long_numbers_within_the_limit_are_exact():
    assert parse_json("-" + "9" * 300, "") == 1 - 10**300
    assert parse_toml(f"seed = {2**64 - 1}", "") == {"seed": 2**64 - 1}


def test_a_huge_number_in_python_gets_one_line():
    with pytest.raises(jc.InputError, match=r"games .* a huge number"):
        jc.match("complete", "complete", games=10**5000)


def test_only_what_cannot_be_shown_is_escaped():
    name = "Zoë \\ 東京"
    assert printable(name) == name
    assert printable("a\x1b[2J\r\n\x9b\u202eb") == r"a\x1b[2J\r\n\x9b\u202eb"


def test_a_table_holds_no_control_character_or_formula(tmp_path):
    names = ["a\x1b[2J", "\t=1+1", "x\ry", " =1", os.fsdecode(b"caf\xe9.csv")]
    write_csv(tmp_path / "t.csv", [{"name": name} for name in names])
    with open(tmp_path / "t.csv", encoding="utf-8", newline="") as file:
        found = [row["name"] for row in csv.DictReader(file)]
    assert found == [r"a\x1b[2J", r"\t=1+1", r"x\ry", "' =1", r"caf\udce9.csv"]


def test_the_nth_bit_and_the_index_of_a_bit():
    drawn = np.random.default_rng(0).integers(2**32, size=200).tolist()
    words = [2**32 - 1, *drawn, *(1 << b for b in range(32))]
    cases = [(w, n, b) for w in words for n, b in enumerate(b for b in range(32) if w >> b & 1)]
    word, n, index = np.array(cases, np.uint32).T
    assert (jax.jit(bits.nth_bit)(word, n) == index).all()
    assert (jax.jit(bits.index_of)(np.uint32(1) << index) == index).all()
