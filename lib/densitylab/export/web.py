"""Pictures as a live figure in one web page, which needs no network."""

from collections.abc import Sequence
from html import escape

from densitylab.export.panels import panels_of
from densitylab.views.base import Picture
from densitylab.views.drawing import on_white

_TOOLBAR = {"displaylogo": False, "showSendToCloud": False}


def web_page(pictures: Sequence[Picture], caption: str) -> str:
    """The panels stand one below another."""
    charts = []
    for k, panel in enumerate(panels_of(pictures)):
        if panel.letter:
            charts.append(f"<p><b>({panel.letter})</b> {escape(panel.label)}</p>")
        chart = on_white(panel.sheet.figure()).to_html(
            config=_TOOLBAR, full_html=False, include_plotlyjs=not k, div_id=f"figure{panel.letter}"
        )
        charts.append(chart)
    return (
        f'<!doctype html>\n<html lang="en"><meta charset="utf-8">'
        f"<title>{escape('; '.join(picture.title for picture in pictures))}</title>\n"
        '<body style="background: white; color: black; font: 16px/1.4 sans-serif">\n'
        f'<figure style="max-width: 60rem; margin: 2rem auto">{"".join(charts)}\n'
        f'<figcaption style="overflow-wrap: anywhere">{escape(caption)}</figcaption>\n'
        "</figure></html>\n"
    )
