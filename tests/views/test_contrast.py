"""A page scan cannot judge colours inside a chart, so WCAG's 3:1 for graphics is tested here."""

import tomllib
from pathlib import Path

import numpy as np
import pytest
from PIL import ImageColor

from densitylab.views.registry import VIEWS

CONFIG = tomllib.loads((Path(__file__).parents[2] / ".streamlit/config.toml").read_text())
GROUNDS = [CONFIG["theme"][theme]["backgroundColor"] for theme in ("light", "dark")]


def channels(colour):
    if colour.startswith("rgba"):
        *rgb, alpha = map(float, colour[5:-1].split(","))
        return np.array(rgb) / 255, alpha
    return np.array(ImageColor.getrgb(colour)) / 255, 1


def contrast(colour, opacity, ground):
    (front, alpha), (back, _) = channels(colour), channels(ground)
    both = np.array([back + alpha * opacity * (front - back), back])
    linear = np.where(both <= 0.04045, both / 12.92, ((both + 0.055) / 1.055) ** 2.4)
    darker, lighter = np.sort(linear @ [0.2126, 0.7152, 0.0722] + 0.05)
    return lighter / darker


def strokes(trace):
    """For each thing that a trace draws, its colours: one of them must stand out."""
    if trace.type == "scatter" and "lines" in trace.mode and trace.line.width != 0:
        yield [trace.line.color]
    if trace.type == "bar" or (trace.type == "scatter" and "markers" in trace.mode):
        for colour in np.unique(trace.marker.color or trace.line.color):
            yield [colour, trace.marker.line.color or colour]


def test_the_measure_agrees_with_wcags_examples():
    assert contrast("black", 1, "white") == pytest.approx(21)
    assert contrast("#767676", 1, "white") == pytest.approx(4.54, abs=0.01)


@pytest.mark.parametrize("view_type", VIEWS.values(), ids=VIEWS)
def test_lines_marks_and_bars_stand_out_in_both_themes(view_type):
    view = view_type()
    faint = {
        (name, trace.name, ground)
        for name, picture in view.figures(next(view.stages()).result).items()
        for trace in picture.figure.data
        if trace.opacity != 0
        for colours in strokes(trace)
        for ground in GROUNDS
        if max(contrast(colour, trace.opacity or 1, ground) for colour in colours) < 3
    }
    assert faint == set()
