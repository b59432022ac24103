"""The manual's examples run, and its links lead somewhere."""

import re

import pytest

from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize(
    ("page", "printed"),
    [
        ("README.md", r"0\.4\d+ \(0\.4"),
        ("docs/usage.md", r"\n200\n"),
        ("docs/networks.md", r"^0\.\d+\n0\.\d+"),
        ("docs/sweeps.md", r"random:11 0\.4"),
        ("docs/learning.md", r"'kings': 1\..*\n\(51, 3\)"),
        ("docs/evaluations.md", r"\d\n0\.\d+\n"),
        ("docs/python.md", r"0\.\d+"),
        ("docs/design.md", r"mine\n\[0\.3333"),
    ],
)
def test_the_examples_run(page, printed, capsys):
    for example in re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL):
        exec(example, {})
    assert re.search(printed, capsys.readouterr().out)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w-]", "", h.lower().replace(" ", "-")) for h in headings]


def test_the_experiments_use_public_names_alone():
    for path in (ROOT / "experiments").rglob("*.py"):
        assert not re.search(r"(from|import) jaxcheckers\.", path.read_text("utf-8")), path.name
