"""Each part imports only from the parts below it, and no modules import each other in a circle."""

import ast
from graphlib import TopologicalSorter
from importlib.util import resolve_name

import pytest

from tests.servers import ROOT

FOLDERS = {"irtcore": "irtcore", "irt_explorer": "components"}
# Lowest first. "" stands for the modules of the package that are not named.
LAYERS = {
    "irtcore": [
        "",
        "items",
        "scoring",
        "fitting",
        "planning",
        "stats",
        "checks",
        "results",
        "analysis",
        "files",
        "__init__",
    ],
    "irt_explorer": [
        "assets",
        "live",
        "widgets",
        "plots",
        "shell",
        "pages",
        "site",
        "static",
        "rooms",
        "",
        "notebook",
        "__init__",
    ],
}
MODULES = {
    ".".join([package, *path.relative_to(ROOT / folder).with_suffix("").parts]): path
    for package, folder in FOLDERS.items()
    for path in (ROOT / folder).rglob("*.py")
}


def imported_by(module):
    """Imports inside functions, and those for type checking, count too."""
    for node in ast.walk(ast.parse(MODULES[module].read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), module.rpartition(".")[0])
            for each in node.names:
                options = [f"{base}.{each.name}", f"{base}.{each.name}.__init__", f"{base}.__init__"]
                yield next((name for name in options if name in MODULES), base)


IMPORTS = {module: set(imported_by(module)) for module in MODULES}


def height(module):
    # Like irtcore's own front, that of its statistics lets their functions take DataFrames.
    package, part, *_ = module.replace("stats.__init__", "__init__").split(".")
    return list(LAYERS).index(package), LAYERS[package].index(part if part in LAYERS[package] else "")


def test_no_module_imports_from_above():
    upwards = [
        (module, other)
        for module, others in IMPORTS.items()
        for other in others & MODULES.keys()
        if height(other) > height(module)
    ]
    assert upwards == []


def test_there_is_no_circle():
    assert set(TopologicalSorter(IMPORTS).static_order()) >= MODULES.keys()


@pytest.mark.parametrize("library", ["dash", "plotly", "flask"])
def test_irtcore_knows_no_dashboard(library):
    users = [module for module, others in IMPORTS.items() if library in {x.partition(".")[0] for x in others}]
    assert [module for module in users if module.startswith("irtcore")] == []
