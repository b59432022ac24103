"""The command line that the reproduction and the studies beyond it share."""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import jaxcheckers as jc


def markdown(header: list[str], rows: list) -> str:
    """A table."""
    lines = [header, ["---"] * len(header), *rows]
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)


def run(name: str, description: str, study: Callable[[Path, bool], str]) -> None:
    """Calls `study(folder, quick)`, then prints its report and saves it in the folder.

    Run again on the same folder, a study resumes, and makes its pictures and report anew.
    """
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--quick", action="store_true", help="play few games, as a check")
    parser.add_argument("--out", type=Path, help=f"a folder; results/{name} by default")
    options = parser.parse_args()
    out = options.out or Path("results", name + "-quick" * options.quick)
    began = time.perf_counter()
    try:
        report = study(out, options.quick)
        out.mkdir(parents=True, exist_ok=True)
        (out / f"{name}.md").write_text(report, "utf-8", newline="\n")
    except (jc.InputError, OSError) as error:
        parser.exit(2, f"{error}\n")
    print(f"{report}\nWritten to {out} in {time.perf_counter() - began:.0f} s.")
