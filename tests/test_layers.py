"""Imports follow the code map: each layer uses only those below it, and none goes in a circle."""

import ast
import graphlib
import importlib.util
import re
from typing import NamedTuple

import pytest

from tests.support import ROOT

# The only imports that reach upwards or back. Each must be inside a function.
LAZY_EXCEPTIONS = {
    ("game.state", "viz"),  # A state draws itself.
    ("game.diagram", "viz"),  # So does a diagram.
    ("networks.naming", "formats"),  # `as_network` takes a path.
}

UNSTABLE_JAX = re.compile(
    r"jax\.(_[a-z]\w*|core|custom_batching|experimental|extend|interpreters|lib)\b|jaxlib\.(?!version)"
)


class Import(NamedTuple):
    module: str
    name: str  # In full, such as jaxcheckers.game.board.BLACK.
    lazy: bool


def imports_in(source, module, package):
    """Every import in a text: plain, relative, inside a function, or by a call."""

    def visit(node, lazy):
        names = []
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            base = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            names = [f"{base}.{alias.name}" for alias in node.names]
        elif isinstance(node, ast.Attribute):
            # After `import jaxcheckers` or `import jax`, a dot reaches the rest of the package.
            if re.fullmatch(r"(jaxcheckers|jax)(\.\w+)+", dotted := ast.unparse(node)):
                yield Import(module, dotted, lazy)
                return
        elif (
            isinstance(node, ast.Call)
            and re.search(r"\b(import_module|__import__)$", ast.unparse(node.func))
            and isinstance(node.args[0], ast.Constant)
        ):
            names = [importlib.util.resolve_name(node.args[0].value, package)]
        yield from (Import(module, name, lazy) for name in names)
        for child in ast.iter_child_nodes(node):
            yield from visit(child, lazy or isinstance(node, ast.FunctionDef | ast.Lambda))

    return list(visit(ast.parse(source), False))


def read_package(pattern):
    """Each module's imports."""
    modules = {}
    for path in (ROOT / "jaxcheckers").rglob(pattern):
        *folders, stem = path.relative_to(ROOT).with_suffix("").parts
        package = ".".join(folders)
        module = package if stem == "__init__" else f"{package}.{stem}"
        modules[module] = imports_in(path.read_text("utf-8"), module, package)
    return modules


MODULES = read_package("*.py")
IMPORTS = [found for imports in MODULES.values() for found in imports]
PUBLIC = {
    f"jaxcheckers.{found.name.rpartition('.')[2]}": found.name
    for found in read_package("__init__.pyi")["jaxcheckers"]
}


def home_of(name):
    """The module that holds a name, as `game.state`, or "" for any but the package's own."""
    name = PUBLIC.get(name, name)
    while name and name not in MODULES:
        name = name.rpartition(".")[0]
    return name.partition(".")[2]


def layer_of(module):
    return module.partition(".")[0]


def layers():
    """The code map's layers, from the top down."""
    text = (ROOT / "docs/code-map.md").read_text("utf-8")
    table = re.search(r"^\| layer \|.*?\n\n", text, re.MULTILINE | re.DOTALL)[0]
    return ["__main__", *re.findall(r"^\| `(\w+)", table, re.MULTILINE)]


EDGES = {
    (home_of(found.module), home_of(found.name), found.lazy)
    for found in IMPORTS
    if home_of(found.module) and home_of(found.name)
}
EXCUSED = {
    (a, b, lazy): exception
    for a, b, lazy in EDGES
    for exception in LAZY_EXCEPTIONS & {(a, b), (a, layer_of(b))}
    if lazy
}
ORDINARY = {(a, b) for a, b, _ in EDGES - EXCUSED.keys()}


@pytest.mark.parametrize(
    ("source", "lazy"),
    [
        ("import jaxcheckers.cli.main as m", False),
        ("from jaxcheckers.cli import main", False),
        ("from jaxcheckers.cli.main import run", False),
        ("from ..cli import main", False),
        ("if TYPE_CHECKING:\n  from ..cli.main import *", False),
        ("class A:\n  def f():\n    from jaxcheckers.cli import main", True),
        ("importlib.import_module('jaxcheckers.cli.main')", False),
        ("f = lambda: jaxcheckers.cli.main.run([])", True),
    ],
)
def test_every_form_of_import_is_seen(source, lazy):
    (found,) = imports_in(source, "jaxcheckers.game.rules", "jaxcheckers.game")
    assert (home_of(found.name), found.lazy) == ("cli.main", lazy)


def test_a_public_name_counts_as_its_module():
    assert home_of("jaxcheckers.InputError") == "support.errors"


def test_the_code_map_lists_every_layer():
    assert {layer_of(home_of(module)) for module in MODULES} - {""} == set(layers())


def test_each_layer_imports_only_those_below_it():
    depth = {layer: n for n, layer in enumerate(layers())}
    assert not {(a, b) for a, b in ORDINARY if depth[layer_of(b)] < depth[layer_of(a)]}
    assert set(EXCUSED.values()) == LAZY_EXCEPTIONS


def test_no_import_goes_in_a_circle():
    order = graphlib.TopologicalSorter()
    for a, b in ORDINARY:
        if a != b:
            order.add(a, b)
    try:
        order.prepare()
    except graphlib.CycleError as error:
        pytest.fail(" imports ".join(reversed(error.args[1])))


def test_one_module_holds_every_unstable_name_of_jax():
    unstable = [i for i in IMPORTS if UNSTABLE_JAX.match(i.name)]
    assert {found.module for found in unstable} == {"jaxcheckers.compiler.unstable"}
