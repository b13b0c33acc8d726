"""Lay pictures out as one figure of a true size, for assets/scripts/plate.js to draw."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import NamedTuple, Self

import plotly.graph_objects as go
from plotly.io.json import to_json_plotly

from densitylab.errors import InputError, one_of
from densitylab.export.journal import PIXELS_PER_POINT, WHITE, fonts, in_journal_style
from densitylab.export.panels import Panel, panels_of
from densitylab.export.symbols import typeset
from densitylab.views import drawing as draw
from densitylab.views.base import Picture
from densitylab.views.drawing import Trace
from densitylab.views.pairing import Sheet

STYLES = ("journal", "grey")
WIDTHS = {"single": 85, "double": 175}
"""One column and two, in millimetres."""
NARROWEST, WIDEST, TALLEST = 70, 250, 230

PIXELS_PER_MM = PIXELS_PER_POINT * 72 / 25.4

_BETWEEN = WIDTHS["double"] - 2 * WIDTHS["single"]
_NARROW = 560  # pixels, as in assets/scripts/chart.js
_HEADING = 20  # pixels
_FLATTER = 0.8
"""A plot in one column is narrower than on a screen, so it is lower too."""
_SCENE_SHAPE = 0.6
"""A surface grows with the height of its plot, and would be cut off in a taller one."""
_LONG_LABEL = 40


@dataclass(frozen=True)
class Look:
    """A style, and a width by name or in millimetres. Without a width, the content decides."""

    style: str = STYLES[0]
    width: str | float | None = None

    def __post_init__(self) -> None:
        one_of("style", self.style, STYLES)
        width = self.width
        named = width is None or (isinstance(width, str) and width in WIDTHS)
        if not (named or (isinstance(width, Real) and NARROWEST <= float(width) <= WIDEST)):
            raise InputError(
                f"width must be single, double or a number of millimetres from {NARROWEST} to "
                f"{WIDEST}, not {width!r}."
            )

    def millimetres(self, wide: bool) -> float:
        width = self.width or ("double" if wide else "single")
        return WIDTHS[width] if isinstance(width, str) else float(width)


class Placed(NamedTuple):
    figure: Trace
    heading: Trace | None
    x: float


class Plate(NamedTuple):
    """Rows of panels, with the whole width in pixels and in millimetres."""

    rows: list[list[Placed]]
    pixels: int
    mm: float

    @classmethod
    def of(cls, figure: go.Figure) -> Self:
        """One figure as it is. It must have a size and margins."""
        width = figure.layout.width
        return cls([[Placed(figure.to_dict(), None, 0)]], width, width / PIXELS_PER_MM)

    def json(self) -> str:
        rows = [[panel._asdict() for panel in row] for row in self.rows]
        return to_json_plotly(self._asdict() | {"rows": rows, "fonts": fonts()})


def width_of(pictures: Sequence[Picture], look: Look) -> float:
    """Of the whole figure, in millimetres."""
    panels = panels_of(pictures)
    return look.millimetres(len(panels) > 1 or _is_wide(panels[0].sheet))


def plate(pictures: Sequence[Picture], look: Look, own: Collection[str] = ()) -> Plate:
    """Two panels to a row where they fit. Words that are `own` stay upright."""
    mm = width_of(pictures, look)
    whole, half = (round(each * PIXELS_PER_MM) for each in (mm, (mm - _BETWEEN) / 2))
    in_pairs = half >= NARROWEST * PIXELS_PER_MM
    rows = []
    for row in _rows(panels_of(pictures), in_pairs):
        width = half if len(row) > 1 else whole
        rows.append(
            [
                Placed(
                    _fitted(panel.sheet, width, look, own).figure().to_dict(),
                    _heading(panel, width, own),
                    place * (whole - half),
                )
                for place, panel in enumerate(row)
            ]
        )
    heights = [max(panel.figure["layout"]["height"] for panel in row) + _HEADING for row in rows]
    if (tall := sum(heights) / PIXELS_PER_MM) > TALLEST:
        cure = "fewer pictures" if in_pairs else "fewer pictures, or the double width"
        raise InputError(
            f"At {mm:g} mm wide this figure would be {tall:.0f} mm tall, and a page holds "
            f"{TALLEST}. Choose {cure}."
        )
    return Plate(rows, whole, mm)


def _is_wide(sheet: Sheet) -> bool:
    """Whether it needs two columns: it has plots side by side, a 3-D scene or long labels."""
    upward = [axis for name, axis in sheet.axes().items() if name[0] == "y"]
    wordy = any(len(str(text)) > _LONG_LABEL for a in upward for text in a.get("ticktext", ()))
    return sheet.columns() > 1 or wordy or "scene" in sheet.layout


def _rows(panels: Sequence[Panel], in_pairs: bool) -> list[list[Panel]]:
    """In their order. A surface may share a row, but no other wide panel does."""

    def shares(panel: Panel) -> bool:
        return in_pairs and ("scene" in panel.sheet.layout or not _is_wide(panel.sheet))

    rows: list[list[Panel]] = []
    for panel in panels:
        if rows and len(rows[-1]) == 1 and shares(rows[-1][0]) and shares(panel):
            rows[-1].append(panel)
        else:
            rows.append([panel])
    return rows


def _fitted(sheet: Sheet, width: int, look: Look, own: Collection[str]) -> Sheet:
    """In the style, and in margins that its labels may still widen."""
    has_rows = any(name[0] == "y" and _is_named(axis) for name, axis in sheet.axes().items())
    if width < _NARROW and "scene" not in sheet.layout:
        sheet = sheet.narrowed()
    layout = sheet.layout
    margin = {"l": 80, "r": 80, "t": 100, "b": 80} | layout.get("margin", {})  # Plotly's own
    plot = layout.get("height", 450) - margin["t"] - margin["b"]
    if "scene" in layout:
        plot = min(plot, _SCENE_SHAPE * width)
    elif not (has_rows or sheet.columns() > 1):
        plot *= _FLATTER
    is_roofed = any(
        label.get("yref", "y").endswith(("paper", "domain")) and label.get("y", 0) >= 1
        for label in layout.get("annotations", ())
    )
    least = {"l": 30, "r": 16, "t": margin["t"] if is_roofed else 14, "b": 30}
    margin |= {side: min(margin[side], least[side]) for side in "ltb"}
    size = {"width": width, "height": round(plot) + margin["t"] + margin["b"], "margin": margin}
    return in_journal_style(Sheet(sheet.traces, layout | size), own, look.style == "grey")


def _is_named(axis: Trace) -> bool:
    return any(str(text)[:1].isalpha() for text in axis.get("ticktext", ()))


def _heading(panel: Panel, width: int, own: Collection[str]) -> Trace | None:
    """A figure that holds only the panel's letter and label."""
    if not panel.letter:
        return None
    text = f"<b>({panel.letter})</b> {typeset(panel.label, own)}"
    label = draw.label(0, 0.5, text, xref="paper", yref="paper", xanchor="left", yanchor="middle")
    hidden = {"xaxis": {"visible": False}, "yaxis": {"visible": False}}
    size = {"width": width, "height": _HEADING, "margin": dict.fromkeys("lrtb", 0)}
    return {"data": [], "layout": WHITE | hidden | size | {"annotations": [label]}}
