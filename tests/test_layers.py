"""The shape of the package: imports run one way, and each name and each job has one place."""

import ast
import re
import subprocess
import sys
import tomllib
from collections import Counter
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
import streamlit

from densitylab.views.data import Data
from densitylab.views.registry import VIEWS

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "lib" / "densitylab"
SOURCES = sorted(PACKAGE.rglob("*.py"))
REQUIRED = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]

# Each imports only from those before it, so there can be no cycle.
MATHEMATICS = [
    *("errors", "locations", "progress", "arrays", "montecarlo", "samples", "wavelets"),
    *("densities", "supnorm", "wasserstein", "margins", "studies"),
]
LAYERS = [*MATHEMATICS, "views", "export", "index", "lessons", "ui", "cli"]


def nodes(path):
    return ast.walk(ast.parse(path.read_text(encoding="utf-8")))


def imported(path):
    for node in nodes(path):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def layer_of(path):
    return path.relative_to(PACKAGE).parts[0].removesuffix(".py")


def test_every_part_is_in_a_layer():
    assert set(map(layer_of, SOURCES)) == {*LAYERS, "__init__"}


@pytest.mark.parametrize("layer", LAYERS)
def test_no_layer_imports_one_above_it(layer):
    avoided = [f"densitylab.{above}" for above in LAYERS[LAYERS.index(layer) + 1 :]]
    if layer in MATHEMATICS:
        avoided.append("plotly")
    if layer != "ui":
        avoided.append("streamlit")
    found = [(p.name, name) for p in SOURCES if layer_of(p) == layer for name in imported(p)]
    assert [(file, name) for file, name in found if name.startswith(tuple(avoided))] == []


def test_the_library_loads_plotly_only_to_draw():
    script = "import sys, densitylab; sys.exit({'plotly', 'streamlit'} & set(sys.modules) or None)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_one_module_uses_streamlits_internals_and_the_version_is_capped():
    paths = [*SOURCES, ROOT / "app.py", *ROOT.glob("pages/*.py")]
    users = {p.name for p in paths for name in imported(p) if name.startswith("streamlit.")}
    assert users == {"internals.py"}
    major, minor = map(int, streamlit.__version__.split(".")[:2])
    assert f"streamlit[performance]>={major}.{minor},<{major}.{minor + 1}" in REQUIRED


def test_what_is_imported_is_declared():
    declared = {re.match(r"[\w-]+", line)[0] for line in REQUIRED}
    names = {name.partition(".")[0] for path in SOURCES for name in imported(path)}
    # IPython is asked for only by a notebook, which has it.
    outside = names - sys.stdlib_module_names - {"densitylab", "IPython"}
    sources = packages_distributions()
    needed = {sources[name][0].lower().replace("_", "-") for name in outside}
    assert needed - declared == set()


def test_no_two_classes_share_a_name():
    names = Counter(n.name for path in SOURCES for n in nodes(path) if isinstance(n, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


@pytest.mark.parametrize("view", [*VIEWS.values(), Data], ids=lambda view: view.address)
def test_every_view_has_the_same_shape(view):
    path = Path(sys.modules[view.__module__].__file__)
    assert (path.parent.name, path.name) == (view.address, "view.py")
    assert {p.name for p in path.parent.glob("*.py")} == {"__init__.py", "figures.py", "view.py"}
    assert not any(name.startswith("plotly") for name in imported(path))
