"""Imports run one way: pages → ui → export and lessons → views → mathematics."""

import ast
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "lib" / "densitylab"
FRONT = ("streamlit", "densitylab.ui", "densitylab.cli")
ABOVE_VIEWS = (*FRONT, "densitylab.export", "densitylab.lessons")
MATHEMATICS_AVOIDS = (*ABOVE_VIEWS, "plotly", "densitylab.views")
AVOIDS = {
    "cli": ("streamlit",),
    "ui": ("densitylab.cli",),
    "export": FRONT,
    "lessons": FRONT,
    "views": ABOVE_VIEWS,
}


def imported(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("layer", sorted({path.stem for path in PACKAGE.glob("[a-z]*")} - {"py"}))
def test_no_layer_imports_one_above_it(layer):
    paths = [*PACKAGE.glob(f"{layer}.py"), *PACKAGE.glob(f"{layer}/**/*.py")]
    avoided = AVOIDS.get(layer, MATHEMATICS_AVOIDS)
    assert paths
    assert [(p.name, name) for p in paths for name in imported(p) if name.startswith(avoided)] == []
