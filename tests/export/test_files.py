import io
from codecs import BOM_UTF8

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from densitylab.export.captions import caption
from densitylab.export.files import content
from densitylab.export.numbers import picture_table, to_csv
from densitylab.export.printing import Look, plate
from densitylab.samples.table import read_table
from densitylab.views import drawing as draw
from densitylab.views.base import Picture
from densitylab.views.data import Data
from densitylab.views.drawing import bars
from densitylab.views.points import plotted
from densitylab.views.supnorm.bounds import Bounds
from densitylab.views.supnorm.estimator import Estimator
from densitylab.views.words import plain_label


def test_no_text_in_a_csv_is_a_formula_and_numbers_are_untouched():
    table = pd.DataFrame({"=A1": [-1.5, 0.1 + 0.2], "note": ["@x", "fine"]})
    assert to_csv(table) == BOM_UTF8 + b"'=A1,note\n-1.5,'@x\n0.30000000000000004,fine\n"


def test_plotted_points_pair_each_height_with_its_place_and_leave_out_guides():
    x, y, heights = np.array([10.0, 20]), np.array([7.0, 8, 9]), np.arange(1.0, 7).reshape(2, 3)
    traces = [
        draw.heatmap(x, y, heights, 0, 6, name="estimate", colorbar_title_text="density"),
        draw.line([0, np.nan, 1], [2, np.nan, 3], draw.TRUTH, "true<br>edge"),
        draw.line([0, 1], [0, 1], draw.TRUTH, None),
        draw.marks([4], [0.5], draw.BOUND, "worst", yaxis="y2"),
    ]
    axes = draw.axis("age (years)"), draw.axis("mass &lt;b&gt; (kg)")
    points = plotted(draw.figure(traces, *axes, yaxis2=draw.axis("error")))
    assert list(points) == ["series", "age (years)", "mass <b> (kg)", "density", "error"]
    assert points.iloc[3].tolist()[:4] == ["estimate", 20, 8, 5]
    assert points.series.value_counts().to_dict() == {"estimate": 6, "true edge": 2, "worst": 1}
    assert points.error.dropna().tolist() == [0.5]


def test_bars_give_their_names_and_whiskers_their_ends():
    named = bars(["approx-<br>imation", "noise"], [1, 2], [draw.TRUTH] * 2, name="parts")
    points = plotted(draw.figure([named], draw.axis(""), draw.axis("error")))
    assert points.to_dict("list") == {
        "series": ["parts", "parts"],
        "category": ["approximation", "noise"],
        "error": [1, 2],
    }
    whiskers = {"array": [1, 2], "arrayminus": [3, 4]}
    grouped = draw.marks([-0.2, 0.8], [90, 95], draw.TRUTH, "rough", error_y=whiskers)
    rows = draw.axis("radius", tickvals=[0, 1], ticktext=["sharp", "honest"])
    points = plotted(draw.figure([grouped], rows, draw.axis("coverage")))
    assert list(points) == ["series", "radius", "coverage", "coverage, from", "coverage, to"]
    assert points.to_numpy().tolist() == [
        ["rough", "sharp", 90, 87, 91],
        ["rough", "honest", 95, 91, 97],
    ]


def test_axes_of_one_title_keep_a_column_each():
    curve = draw.line([1], [2], draw.TRUTH, "truth")
    points = plotted(draw.figure([curve], draw.axis("density"), draw.axis("density")))
    assert points.iloc[0].to_dict() == {"series": "truth", "density": 1, "density′": 2}


def test_a_pictures_own_points_replace_its_marks():
    figure = go.Figure(draw.line([0], [-3], draw.TRUTH, "log"))
    points = pd.DataFrame({"level": [0], "criterion": [0.001]})
    assert picture_table(Picture("Title", figure, "Caption.", points=points)) is points


def test_a_label_loses_its_markup_and_keeps_its_meaning():
    label = "<b>H<sup>−1,δ</sup></b>,<br>2<sup>j</sup>&nbsp;L<sub>p</sub> < 1 and h > 2"
    assert plain_label(label) == "H^(−1,δ), 2^j L_p < 1 and h > 2"


def test_a_caption_keeps_notes_and_caveats_and_leaves_out_what_reads_the_page():
    rows = "\n".join(map(str, np.random.default_rng(0).exponential(size=2000) ** 3))
    view = Data(upload=read_table(io.StringIO(f"mass\n{rows}\nNA\n1")), confidence=True, M=1)
    result = view.run()
    picture = view.figures(result)["cells"]._replace(hint="Drag it.")
    words = caption(view, result, "cells", picture)
    assert view.notes(result)
    assert view.caveats(result)
    assert all(each in words for each in [*view.notes(result), *view.caveats(result)])
    assert "Drag it." not in words
    assert view.summary(result) not in words
    assert "Calibrated (ours, no theorem): Penalty and choice; Averaged estimate." in words
    assert f"Picture “cells”, from data.csv, with file={view.file}, x=mass," in words
    assert "Example data from" in content(Data(), Data().run(), "txt").decode()


def test_a_caption_does_not_list_a_long_run_of_numbers_of_one_kind():
    view = Bounds(n=1000, samples=20)
    words = content(view, view.run(), "txt").decode()
    assert "Numerical: all other numbers." in words
    assert "Lemma 1;" not in words
    assert "Monte Carlo: Proposition 2; Corollary 1;" in words


def test_a_row_of_panels_takes_two_columns_and_the_original_is_left_alone():
    view = Estimator(d=2, n=100)
    pictures = view.figures(view.run())
    assert plate([pictures["overview"]], Look()).mm == 175
    assert plate([pictures["curves"]], Look()).mm == 85
    assert pictures["curves"].figure.layout.width is None


def test_a_columns_name_is_not_markup_in_html():
    name = "</script><marquee>"
    view = Data(upload=read_table(io.StringIO(f"{name}\n1\n2.5\n4\n")))
    page = content(view, view.run(), "html").decode()
    assert "<marquee>" not in page
    assert "&lt;marquee&gt;" in page
    assert "<script src" not in page
