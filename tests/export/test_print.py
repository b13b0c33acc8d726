"""Panels and the journal style."""

import io
import json
import re
import shlex
import shutil
import subprocess
from itertools import combinations, pairwise
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import densitylab as dl
from densitylab.cli import main
from densitylab.export.captions import command, snippet
from densitylab.export.chrome import has_chrome
from densitylab.export.files import content
from densitylab.export.inks import inked, lightness, told_apart
from densitylab.export.numbers import picture_table
from densitylab.export.panels import chosen
from densitylab.export.printing import Look, plate
from densitylab.export.symbols import typeset
from densitylab.views import drawing as draw


def laid_out(link, asked=None, **look):
    view = dl.view(link)
    return plate(chosen(view.figures(view.run()), asked)[1], Look(**look))


def headings(figure):
    texts = [[p.heading["layout"]["annotations"][0]["text"] for p in row] for row in figure.rows]
    return [[re.sub("<.*?>", "", text).strip() for text in row] for row in texts]


@pytest.mark.parametrize(
    ("label", "typed"),
    [
        ("sample size n", "sample size <i>n</i>"),
        ("x, on a circle", "<i>x</i>, on a circle"),
        ("the paper's h", "the paper's <i>h</i>"),
        ("β = 0.5, 4Z(h)", "<i>β</i> = 0.5, 4<i>Z</i>(<i>h</i>)"),
        ("<b>n<sup>−e</sup></b>", "<b><i>n</i><sup>−<i>e</i></sup></b>"),
        ("Pₙ, x₁", "<i>P</i><sub><i>n</i></sub>, <i>x</i><sub>1</sub>"),
        ("p̂", "<i>p̂</i>"),
        ("time (s), s.e. &lt; café", "time (s), s.e. &lt; café"),
        ("density of vitamin D &amp; β, by n", "density of vitamin D &amp; β, by <i>n</i>"),
    ],
)
def test_symbols_are_italic_and_words_are_not(label, typed):
    assert typeset(label, ["vitamin D & β"]) == typed


def test_a_columns_name_stays_upright_in_the_figure(monkeypatch):
    monkeypatch.setattr("densitylab.export.chrome.image", lambda figure, kind: figure)
    view = dl.view("data", data=io.StringIO("vitamin D\n1\n2.5\n4\n"))
    (row,) = content(view, view.run(), "pdf", "cells,criterion").rows
    titles = [panel.figure["layout"]["xaxis"]["title"]["text"] for panel in row]
    assert titles[0] == "vitamin D"
    assert titles[1].startswith("level <i>j</i>")


def test_panels_share_a_row_where_they_fit():
    link, asked = "estimator?d=2&n=200", "overview,curves,split"
    assert headings(laid_out(link, asked)) == [["(a)"], ["(b)", "(c)"]]
    assert headings(laid_out(link, "split,curves", width="single")) == [["(a)"], ["(b)"]]
    assert [laid_out(link, name).mm for name in ("curves", "overview", asked)] == [85, 175, 175]
    with pytest.raises(dl.InputError, match="mm tall, and a page holds 230"):
        laid_out(link, asked, width=80)


def test_a_pinned_pair_is_two_panels_on_one_scale():
    link = "estimator?n=5000&pin=n:200&pin_as=beside"
    figure = laid_out(link, ["curves", "split"])
    assert headings(figure)[0] == ["(a) now: n = 5,000", "(b) pinned: n = 200"]
    for row in figure.rows:
        assert len({tuple(panel.figure["layout"]["yaxis"]["range"]) for panel in row}) == 1
    view = dl.view(link)
    words = content(view, view.run(), "txt", "curves,split").decode()
    assert words.startswith("(a) Now, (b) pinned: ")
    assert ". (c) Now, (d) pinned: " in words


def test_every_file_of_several_pictures_tells_them_apart(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    outputs = [f"--output=k.{kind}" for kind in ("txt", "tex", "html", "csv")]
    main(["render", "kappa", "--picture", "worst,curves", *outputs])
    view = dl.view("kappa")
    pictures = view.figures(view.run())
    for kind in ("txt", "tex", "html"):
        text = Path(f"k.{kind}").read_text("utf-8")
        assert re.search(r"\(a\) The polynomial that hides best\..* \(b\) \S+ against", text)
    assert Path("k.tex").read_text().startswith(r"\begin{figure*}")
    assert Path("k.html").read_text("utf-8").count('class="plotly-graph-div"') == 2
    counts = pd.read_csv("k.csv")["picture"].value_counts().to_dict()
    assert counts == {name: len(picture_table(pictures[name])) for name in ("worst", "curves")}


def test_the_snippet_and_the_command_draw_what_was_chosen(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("densitylab.export.chrome.has_chrome", lambda: True)
    monkeypatch.setattr("densitylab.export.chrome.image", lambda drawn, _: drawn.json().encode())
    choice = dl.view("windows"), "width,map", Look("grey", "single")
    wanted = laid_out("windows", "width,map", style="grey", width="single").json()
    exec(snippet(*choice), {})
    file = Path("windows-width-map.pdf")
    assert file.read_text("utf-8") == wanted
    file.unlink()
    main(shlex.split(command(*choice))[1:])
    assert file.read_text("utf-8") == wanted


def test_a_map_of_signed_values_is_lighter_wherever_it_is_higher():
    scale = inked({"colorscale": draw.DIVERGING}, grey=False)["colorscale"]
    assert all(lightness(b) > lightness(a) + 25 for (_, a), (_, b) in pairwise(scale))


def test_lines_on_a_map_of_signed_values_are_darker_than_its_zero():
    ((panel,),) = laid_out("kappa?d=2", "worst").rows
    ground, *marks = panel.figure["data"]
    zero = lightness(dict(ground["colorscale"])[0.5])
    assert marks
    assert all(lightness(mark["line"]["color"]) < zero - 60 for mark in marks)


def test_curves_that_differ_only_in_hue_get_other_dashes():
    hues = ("#c00000", "#006000", "#2020ff", "#c00000", "#c0c0c0")
    curves = [{"name": "a", "mode": "lines", "line": {"color": hue}} for hue in hues]
    dashes = [curve["line"]["dash"] for curve in told_apart(curves)]
    assert dashes == ["solid", "dash", "dot", "solid", "solid"]
    solid = [inked({"color": role.colour}, False)["color"] for role in (draw.TRUTH, draw.ESTIMATE)]
    assert all(abs(lightness(a) - lightness(b)) > 80 for a, b in combinations(solid, 2))


@pytest.mark.parametrize("link", ["estimator?d=2&n=200", "windows", "duel?step=table"])
def test_the_grey_style_has_no_colour(link):
    view = dl.view(link)
    rows = json.loads(laid_out(link, list(view.figures(view.run())), style="grey").json())["rows"]
    text = json.dumps(rows)
    colours = re.findall(r'"#(..)(..)(..)"', text) + re.findall(r"rgba?\((\d+),(\d+),(\d+)", text)
    assert len(colours) > 5
    assert [colour for colour in colours if len(set(colour)) > 1] == []


@pytest.mark.skipif(not (has_chrome() and shutil.which("pdffonts")), reason="needs Chrome, Poppler")
def test_a_pdf_has_its_true_size_and_holds_our_fonts_alone(tmp_path):
    def poppler(tool, *more):
        return subprocess.check_output([*tool.split(), path, *more], text=True)

    view, path = dl.view("kappa"), tmp_path / "k.pdf"
    dl.save(view, view.run(), path, picture=["curves", "worst"])
    facts = poppler("pdfinfo")
    assert re.search(r"Pages: +1\n", facts)
    assert float(re.search(r"size: +([\d.]+)", facts)[1]) == pytest.approx(175 / 25.4 * 72, abs=1)
    fonts = poppler("pdffonts").splitlines()[2:]
    assert all(re.match(r"\w+\+STIXTwo\S+ +CID TrueType +\S+ +yes", font) for font in fonts)
    assert any("Italic" in font for font in fonts)
    boxes = re.findall(r'yMin="(\S+)" \S+ yMax="(\S+)">(.*)<', poppler("pdftotext -bbox", "-"))
    heights = {word: float(bottom) - float(top) for top, bottom, word in boxes}
    # A tick of a log axis, one of a linear axis, a title, a legend and a panel's letter.
    points = [heights[word] for word in ("10", "0.4", "position", "tie", "(b)")]
    assert np.allclose(points, 8, atol=0.2)
