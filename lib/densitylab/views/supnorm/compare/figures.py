"""The figures of several methods' estimates on one sample, and of their errors over many."""

import math
from collections.abc import Sequence
from html import escape

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from densitylab.studies.comparison_result import Comparison
from densitylab.studies.paired import Simulated
from densitylab.views import drawing as draw
from densitylab.views.words import number

TIME = "time (ms)"

_ROLES = {"ours": draw.ESTIMATE, "peer": draw.PEER, "rival": draw.BOUND}
_PATTERNS = {"ours": "", "peer": "/", "rival": "."}
_PARTITION = draw.ESTIMATE._replace(dash="longdash", symbol="triangle-up")
_RIVAL_SYMBOLS = ("diamond", "x", "cross", "triangle-down", "pentagon")
_WIDEST_RATIO = 16
_HEIGHT, _LEGEND_ROW = 410, 20


def curves(result: Comparison, other: str, height: float) -> go.Figure:
    """The truth, our averaged estimate and another, from the first sample."""
    ours = result.sections["averaged"]
    traces = [draw.line(ours.x, ours.truth, draw.TRUTH, "truth", line_width=2)]
    top = highest = draw.round_up(1.1 * height)
    largest = 0.0
    is_rival = result.methods[other].kind == "rival"
    for name, role in (("averaged", draw.ESTIMATE), (other, draw.BOUND if is_rival else draw.PEER)):
        x, values, truth, cut = result.sections[name]
        errors, title = values - truth, _label(result, name)
        highest, largest = max(highest, values.max()), max(largest, abs(errors).max())
        beneath: draw.Trace = {"yaxis": "y2", "showlegend": False}
        traces += [
            draw.line(x, values, role, title),
            draw.line(x, errors, role, f"error of {title}", line_width=2, **beneath),
        ]
        if not cut:
            k = [abs(errors).argmax()]
            worst = f"worst error of {title}"
            traces.append(draw.marks(x[k], errors[k], role, worst, marker_symbol="x", **beneath))
    reach = top * draw.power_above(1.05 * largest / top + 1e-9, 2)
    return draw.figure(
        traces,
        draw.axis("x₁" if ours.cut else "x", (ours.x[0], ours.x[-1]), anchor="y2"),
        draw.axis("density", (0, highest), domain=[0.46, 1]),
        yaxis2=draw.axis("error", (-reach, reach), domain=[0, 0.39], zeroline=True, nticks=5),
        height=_HEIGHT,
    )


def bars(result: Comparison, measures: Sequence[str], height: int = _HEIGHT) -> go.Figure:
    """One panel for each measure. Every method keeps its row, with a score or without."""
    names, table = list(result.methods), bar_points(result, measures)
    kinds = [method.kind for method in result.methods.values()]
    traces, axes = [], {}
    for panel, measure in enumerate(measures):
        suffix = str(panel + 1) if panel else ""
        sizes = table[measure].to_numpy()
        whiskers = np.nan_to_num(table.get(f"{measure} s.e.", 0 * sizes))
        ends = np.nan_to_num(sizes) + whiskers
        texts = [_written(result, name, size) for name, size in zip(names, sizes, strict=True)]
        place = {"y": list(range(len(names))), "xaxis": f"x{suffix}", "yaxis": f"y{suffix}"}
        place["hoverinfo"] = "skip"
        traces += [
            {
                "type": "bar",
                "name": measure,
                "orientation": "h",
                "x": sizes,
                "error_x": _whiskers(whiskers, draw.TRUTH) | {"visible": bool(whiskers.any())},
                "width": 0.65,
                "marker_color": [_ROLES[kind].colour for kind in kinds],
                "marker_pattern_shape": [_PATTERNS[kind] for kind in kinds],
                **place,
            },
            {
                "type": "scatter",
                "mode": "text",
                "x": ends,
                "text": [f"\N{NO-BREAK SPACE}{text}" for text in texts],
                "textposition": "middle right",
                "textfont_size": 13,
                "cliponaxis": False,
                **place,
            },
        ]
        domain = [panel / len(measures), (panel + 0.9) / len(measures)]
        span = 0, draw.round_up(1.2 * ends.max() + 1e-9)
        axes[f"xaxis{suffix}"] = draw.axis(
            measure, span, domain=domain, nticks=4, anchor=f"y{suffix}"
        )
    rows, count = _rows(result, names), len(measures)
    for k in range(2, count + 1):
        axes[f"yaxis{k}"] = rows | {"anchor": f"x{k}", "visible": False}
    figure = draw.figure(traces, axes.pop("xaxis"), rows, showlegend=False, height=height, **axes)
    return _stacked_when_narrow(figure, count) if count > 1 else figure


def bar_points(result: Comparison, measures: Sequence[str]) -> pd.DataFrame:
    table = pd.DataFrame({"method": [method.title for method in result.methods.values()]})
    for measure in measures:
        if measure == TIME:
            table[measure] = [1000 * result.seconds(name) for name in result.methods]
        else:
            means = [result.mean(name, loss=measure) for name in result.methods]
            table[measure] = [mean.value for mean in means]
            table[f"{measure} s.e."] = [mean.standard_error for mean in means]
    return table


def ratios(result: Comparison) -> go.Figure:
    """Each method's mean sup-norm error over the baseline's, with its interval."""
    names = [name for name in result.methods if name != result.baseline]
    traces = [draw.line([1, 1], [-0.5, len(names) - 0.5], draw.TRUTH, None, line_width=1.5)]
    reached = [0.55, 1.9]
    for row, name in enumerate(names):
        value, _, low, high, _ = result.ratio(name)
        if value > 0:
            role = _role(result, name)
            whiskers = _whiskers([high - value], role) | {"arrayminus": [value - low]}
            traces.append(draw.marks([value], [row], role, _label(result, name), error_x=whiskers))
            reached += [value, *np.clip([low, high], 1 / _WIDEST_RATIO, _WIDEST_RATIO)]
    span = 1 / draw.power_above(1 / np.nanmin(reached), 2), draw.power_above(np.nanmax(reached), 2)
    across = draw.log_axis("ratio to the averaged estimate", span)
    unscored = [
        draw.label(0, row, _written(result, name, math.nan), xanchor="left", xshift=4)
        for row, name in enumerate(names)
        if math.isnan(result.mean(name).value) and result.failures_of(name)
    ]
    rows = _rows(result, names)
    return draw.figure(traces, across, rows, showlegend=False, height=_HEIGHT, annotations=unscored)


def against_n(result: Comparison, names: Sequence[str], claimed: float) -> go.Figure:
    """Mean sup-norm errors, and lines with the slopes of Theorem 5 and of the claim."""
    traces, every = [], []
    for name in names:
        means, errors = np.transpose([result.mean(name, n=n)[:2] for n in result.sizes])
        if not (means > 0).any():
            continue
        role, title = _role(result, name), _label(result, name)
        if not math.isnan((slope := result.slope(name)).value):
            title += f": {slope_text(slope)}"
        look = {"mode": "lines+markers", "marker_symbol": role.symbol, "marker_size": 9}
        whiskers = _whiskers(np.nan_to_num(errors), role)
        traces.append(
            draw.line(result.sizes, means, role, title, line_width=2, error_y=whiskers, **look)
        )
        every += [*means, *(means + errors), *(means - errors)]
    rivals = [name for name in names if result.methods[name].kind == "rival"]
    guides = [
        ("Theorem 5", result.exponent, ["partition"], draw.TRUTH),
        ("claimed", claimed, rivals, draw.ORACLE),
    ]
    for title, exponent, anchors, role in guides if len(result.sizes) > 1 else ():
        starts = [result.mean(name, n=result.sizes[0]).value for name in anchors]
        if exponent and (start := next((value for value in starts if value > 0), None)):
            line = start * (result.across() / result.across()[0]) ** -exponent
            title += f": {number(-exponent, 2)}"
            traces.append(draw.line(result.sizes, line, role, title, line_width=1.5))
            every += list(line)
    shown = [value for value in every if value > 0]
    span = 1 / draw.round_up(1.05 / min(shown)), draw.round_up(1.05 * max(shown))
    ends = result.sizes[0] / 1.3, result.sizes[-1] * 1.3
    across = draw.log_axis("sample size n", ends, list(map(float, result.sizes)))
    upward = draw.log_axis("sup-norm error", span)
    return draw.figure(traces, across, upward, height=_HEIGHT + _LEGEND_ROW * (len(traces) - 4))


def slope_text(slope: Simulated) -> str:
    text = f"{slope.value:.2f}".replace("-", "−")
    return text if math.isnan(slope.high) else f"{text} ± {slope.high - slope.value:.2f}"


def _written(result: Comparison, name: str, size: float) -> str:
    if not math.isnan(size):
        return number(size)
    return "failed" if result.failures_of(name) else ""


def _label(result: Comparison, name: str) -> str:
    """Plotly reads tags and dollar signs in a label, and a rival's name may have either."""
    return escape(result.methods[name].title, quote=False).replace("$", "&#36;")


def _role(result: Comparison, name: str) -> draw.Role:
    if (kind := result.methods[name].kind) == "rival":  # which come first
        place = list(result.methods).index(name)
        return draw.BOUND._replace(symbol=_RIVAL_SYMBOLS[place % len(_RIVAL_SYMBOLS)])
    return _PARTITION if name == "partition" else _ROLES[kind]


def _whiskers(lengths: object, role: draw.Role) -> draw.Trace:
    return {"array": lengths, "color": role.colour, "thickness": 1.5, "width": 3}


def _rows(result: Comparison, names: Sequence[str]) -> draw.Trace:
    rows: draw.Trace = draw.axis(
        "",
        (len(names) - 0.5, -0.5),
        tickvals=list(range(len(names))),
        ticktext=[_label(result, name) for name in names],
        showgrid=False,
        ticklabelstandoff=6,
    )
    return rows


def _stacked_when_narrow(figure: go.Figure, count: int) -> go.Figure:
    layout: draw.Trace = {"height": count * figure.layout.height}
    for panel in range(count):
        suffix, roof = str(panel + 1) if panel else "", 1 - panel / (count - 0.25)
        foot = max(roof - 0.75 / (count - 0.25), 0)
        layout[f"xaxis{suffix}"] = {"domain": [0, 0.9]}
        layout[f"yaxis{suffix}"] = {"domain": [foot, roof], "visible": True}
    return draw.when_narrow(figure, layout)
