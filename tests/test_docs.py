"""The manual's examples run, and its links lead somewhere.

Every Python example runs, and must assert something. Every command must parse, and one whose
output is shown must print that, where `...` stands for anything. `$ cat FILE` makes that file.
"""

import ast
import doctest
import re
import shlex
from pathlib import Path

import pytest
import typer

from jaxcheckers.cli import main as cli
from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
# The Python examples of these pages compile programs of their own. `.ci/run` still runs them.
SLOW = {"assess", "design", "environment", "evaluations", "learning", "python"}
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def commands(page):
    """Each command's words, and the output that is shown under it."""
    for block in blocks(page, "console"):
        for line, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.M):
            yield shlex.split(line, comments=True), shown
    for block in blocks(page, "sh"):
        for line in re.split(r"\n|&&", block.strip()):
            yield shlex.split(line.replace(".venv/bin/", ""), comments=True), ""


def for_pages(pages, slow=()):
    cases = [pytest.param(p, id=p.stem, marks=[pytest.mark.slow] * (p.stem in slow)) for p in pages]
    return pytest.mark.parametrize("page", cases)


@for_pages([page for page in PAGES if blocks(page, "python")], SLOW)
def test_the_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    for example in map(ast.parse, blocks(page, "python")):
        assert any(isinstance(node, ast.Assert) for node in ast.walk(example))
        exec(compile(example, f"an example in {page.name}", "exec"), names)


def test_only_the_slurm_recipe_is_not_run():
    (recipe,) = (block for page in PAGES for block in blocks(page, "py"))
    assert "SLURMCluster" in ast.unparse(ast.parse(recipe))


@for_pages([page for page in PAGES if list(commands(page))])
def test_the_commands_parse_and_print_what_is_shown(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    subcommands = typer.main.get_command(cli.app).commands
    for (program, *arguments), shown in commands(page):
        if program == "cat":
            Path(arguments[0]).write_text(shown, "utf-8")
        elif program == "jaxcheckers":
            subcommands[arguments[0]].make_context(arguments[0], arguments[1:])
            if shown:
                cli.run(arguments)
                printed = "".join(capsys.readouterr())
                assert doctest.OutputChecker().check_output(shown, printed, LOOSELY), printed


@for_pages(PAGES)
def test_links_and_scripts_lead_somewhere(page):
    text = page.read_text("utf-8")
    for script in re.findall(r"experiments/[\w/]+\.\w+", text):
        assert (ROOT / script).exists(), script
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w-]", "", h.lower().replace(" ", "-")) for h in headings]


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [p.name for p in PAGES[1:] if p.relative_to(ROOT).as_posix() not in readme] == []


def test_the_experiments_use_public_names_alone():
    reads_programs = ROOT / "experiments/benchmarks/gpu_kernels.py"
    for path in {*(ROOT / "experiments").rglob("*.py")} - {reads_programs}:
        assert not re.search(r"(from|import) jaxcheckers\.", path.read_text("utf-8")), path.name
