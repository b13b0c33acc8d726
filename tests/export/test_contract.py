"""What every picture of every view owes to its exports: a caption and a table that stand alone."""

import re

import pytest

from densitylab.export.captions import caption, spelled_settings
from densitylab.export.latex import to_latex
from densitylab.export.numbers import picture_table
from densitylab.views.codec import decode, decode_exactly, split_link
from densitylab.views.data import Data
from densitylab.views.registry import VIEWS
from densitylab.views.supnorm.duel.view import STEPS
from densitylab.views.table_fits import example_table
from densitylab.views.words import plain_label

SCREEN_WORDS = re.compile(
    r"\b(hover\w*|drag\w*|click\w*|scrub\w*|zoom\w*|sliders?|sidebar|buttons?|menu|pages?"
    r"|(drawn|shown|pictures?|figures?|charts?|tables?) (below|above|beside)|steps? \d)\b"
    r"|(^|[.:;] )(raise|move|turn|try|press|play|choose|switch|see) ",
    re.IGNORECASE,
)
MARKUP = re.compile(r"</?[a-z][^>]*>|&#?\w+;")


def every_choice(address, name):
    view = VIEWS[address]()
    options = view.settings()[name].kind_in(view).options
    return [f"{address}?{name}={option}" for option in options if option != getattr(view, name)]


COLUMNS = [f"{axis}={name}" for axis, name in zip("xyz", example_table().measured, strict=True)]
IN_SPACE = ("kappa", "partition", "estimator", "confidence", "unbounded")
PINS = {
    "kappa": ["d=1&pin=u:1+degree:1", "d=2&pin=d:1", "d=1&pin=d:3"],
    "partition": ["d=1&earlier=2&pin=n:200", "d=2&pin=d:1", "d=3&pin=degree:0", "pin=density:iris"],
    "estimator": [
        *("earlier=4&pin=method:averaged", "d=2&pin=d:1", "d=3&earlier=1&pin=constants:paper"),
        *("d=2&style=surface&pin=n:200", "d=2&method=averaged&pin=style:surface"),
    ],
    "duel": [f"step={step}&on_witness=no&pin=q:3" for step in STEPS],
    "windows": ["pin=d:3+s:6"],
    "distances": ["pin=shift:0.1", "pin=d:2", "d=2&pin=pair:ripple"],
    "confidence": ["pin=n:2000+B:1.05", "pin=d:2", "d=2&pin=d:1", "d=2&pin=seed:1"],
    "unbounded": ["pin=n:2000", "pin=d:2"],
}
LINKS = [
    *VIEWS,
    *(f"{address}?d={d}" for address in IN_SPACE for d in (2, 3)),
    *(f"{address}?d=2" for address in ("compare", "distances")),
    "partition?d=1",
    "partition?constants=paper",
    "estimator?d=2&style=surface",
    *(f"estimator?d={d}&method=averaged" for d in (1, 2, 3)),
    *(
        f"{address}?{query}&pin_as={way}"
        for address, queries in PINS.items()
        for query in queries
        for way in ("overlaid", "beside")
    ),
    *every_choice("duel", "step"),
    *every_choice("rates", "study"),
    *every_choice("coverage", "study"),
    "testing?study=adapt&per_height=1",
    *(f"data?confidence=yes&{'&'.join(COLUMNS[:d])}" for d in (1, 2, 3)),
]


def small(link):
    """The view with a small sample, and the least of a study."""
    address, texts = split_link(link)
    view_type = {**VIEWS, "data": Data}[address]
    decode_exactly(view_type, texts)
    return decode(view_type, texts | {"n": "1000", "samples": "0", "last": "0"})[0]


@pytest.mark.parametrize("link", LINKS, ids=lambda link: link.replace(" ", "-"))
def test_every_picture_has_a_caption_and_a_table_that_stand_alone(link):
    view = small(link)
    result = view.run()
    faults = [f"The view's table {fault}" for fault in faults_of_table(view.table(result))]
    for name, picture in view.figures(result).items():
        table = picture_table(picture)
        found = [*faults_of_caption(view, result, name, picture), *faults_of_table(table)]
        if picture.points is None:
            found += faults_of_traces(picture, table)
        faults += [f"{name} {fault}" for fault in found]
    assert not faults, "\n".join(faults)


def faults_of_caption(view, result, name, picture):
    whole = caption(view, result, name, picture)
    aside = [*view.notes(result), *view.caveats(result), *spelled_settings(view)]
    if found := SCREEN_WORDS.search(whole) or MARKUP.search(whole):
        yield f"says {found[0]!r}"
    if re.match(r"(Its?|Their|They|The same)\b", picture.title):
        yield f"has the title {picture.title!r}"
    if (own := len(picture.caption.split())) > 50:
        yield f"has {own} words of its own"
    if (count := len(whole.split()) - len(" ".join(aside).split())) > 100:
        yield f"has {count} words, besides notes, caveats and settings"
    if lost := re.findall(r"\[U\+\w+\]", to_latex(whole)):
        yield f"has signs that LaTeX cannot set: {lost}"


def faults_of_table(table):
    cells = [table[column].unique() for column in table.select_dtypes(exclude="number")]
    texts = [*table.columns, *(cell for column in cells for cell in column)]
    if table.empty:
        yield "lists nothing"
    if marked := [text for text in texts if MARKUP.search(str(text))]:
        yield f"holds {marked}"


def faults_of_traces(picture, table):
    traces = [trace for trace in picture.figure.data if trace.opacity != 0]
    names = [plain_label(trace.name) for trace in traces if trace.name]
    for trace in traces:
        if trace.type in ("bar", "heatmap", "surface") and not trace.name:
            yield f"has a {trace.type} with no name"
        if trace.type == "heatmap" and trace.colorbar.ticktext is not None:
            yield "relabels its colours, so it needs points in true units"
    if twice := {name for name in names if names.count(name) > 1}:
        yield f"has several series called {twice}"
    axes = [*picture.figure.select_xaxes(), *picture.figure.select_yaxes()]
    if "value" in table and "value" not in [axis.title.text for axis in axes]:
        yield "has an axis or a colour bar with no title"
