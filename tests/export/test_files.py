import io

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest

from densitylab.export.captions import to_latex
from densitylab.export.files import content
from densitylab.export.numbers import plotted, to_csv
from densitylab.export.printing import COLUMN_PIXELS, for_print
from densitylab.samples.table import read_table
from densitylab.views import drawing as draw
from densitylab.views.data import Data
from densitylab.views.supnorm.estimator import Estimator


def test_no_text_in_a_csv_is_a_formula_and_numbers_are_untouched():
    table = pd.DataFrame({"=A1": [-1.5, 0.1 + 0.2], "note": ["@x", "fine"]})
    assert to_csv(table) == b"'=A1,note\n-1.5,'@x\n0.30000000000000004,fine\n"


def test_plotted_points_pair_each_height_with_its_place():
    heights = np.array([[1.0, 2, 3], [4, 5, 6]])
    traces = [
        draw.heatmap(np.array([10.0, 20]), np.array([7.0, 8, 9]), heights, 0, 6),
        draw.line([0, np.nan, 1], [2, np.nan, 3], draw.TRUTH, "truth"),
        draw.marks([5], [5], draw.TRUTH, None, opacity=0),
    ]
    points = plotted(go.Figure(traces))
    assert points.query("x == 20 and y == 8").z.tolist() == [5]
    assert points.series.value_counts().to_dict() == {"1: heatmap": 6, "2: truth": 2}


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("50% of a_b & {c}", r"50\% of a\_b \& \{c\}"),
        ("\\input{x}\n\n$", r"{\textbackslash}input\{x\} \$"),
        ("10⁻¹²", r"10\ensuremath{{}^{-12}}"),
        ("p̂", r"\ensuremath{\hat{p}}"),
    ],
)
def test_text_stays_text_in_latex(text, latex):
    assert to_latex(text) == latex


def test_a_row_of_panels_takes_two_columns_and_the_original_is_left_alone():
    view = Estimator(d=2, n=100)
    pictures = view.figures(view.run())
    assert for_print(pictures["overview"].figure).layout.width == 2 * COLUMN_PIXELS
    assert for_print(pictures["curves"].figure).layout.width == COLUMN_PIXELS
    assert pictures["curves"].figure.layout.width is None


def test_a_columns_name_is_not_markup_in_html():
    name = "</script><marquee>"
    view = Data(upload=read_table(io.StringIO(f"{name}\n1\n2.5\n4\n")))
    page = content(view, view.run(), "html").decode()
    assert "<marquee>" not in page
    assert "&lt;marquee&gt;" in page
    assert "<script src" not in page
