"""Draw the thumbnails in assets/ and the README's animation again, from the real views.

Run it after changing a main picture: python docs/pictures.py. It needs Chromium.
"""

import io
import sys
from pathlib import Path

import plotly.graph_objects as go
from PIL import Image
from playwright.sync_api import sync_playwright

import densitylab as dl
from densitylab.export.chrome import image
from densitylab.lessons import course
from densitylab.locations import ASSETS
from densitylab.views.codec import decode_exactly
from densitylab.views.scene import named

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from dashboard import along, at_rest, hold, launch_chromium, server, slider

# By page, a link and one of its pictures. The two pages with no view borrow one.
PAGES = {
    "kappa": ("kappa", "curves"),
    "partition": ("partition?n=100000", "cells"),
    "estimator": ("estimator?density=mw9", "curves"),
    "duel": ("duel", ""),
    "rates": ("rates", ""),
    "bounds": ("bounds", ""),
    "compare": ("compare", ""),
    "windows": ("windows", ""),
    "distances": ("distances", ""),
    "confidence": ("confidence", ""),
    "coverage": ("coverage", ""),
    "testing": ("testing", ""),
    "unbounded": ("unbounded", ""),
    "data": ("data?x=life expectancy (years)", ""),
    "lessons": ("kappa", "worst"),
    "results": ("duel?step=table", ""),
}
LESSON_STEPS = {"peaks": "shrink", "cells": "shape", "four-dimensions": "wedge"}
"""By lesson, the step that is pictured, if it is not the first."""


def thumbnail(view, name, file):
    """The marks alone, on no ground, so that they suit both themes."""
    figure = go.Figure(named(view.figures(view.run()), name).figure)
    figure.update_xaxes(visible=False).update_yaxes(visible=False)
    figure.update_traces(showscale=False, selector={"type": "heatmap"})
    figure.update_traces(texttemplate=" ")
    figure.layout.annotations = ()
    figure.update_layout(width=360, height=200, showlegend=False, margin=dict.fromkeys("lrtb", 6))
    figure.update_layout(paper_bgcolor="rgba(0,0,0,0)", plot_bgcolor="rgba(0,0,0,0)")
    drawn = Image.open(io.BytesIO(image(figure, "png"))).resize((360, 200), Image.LANCZOS)
    drawn.save(ASSETS / "thumbnails" / f"{file}.webp", quality=80, alpha_quality=70)


def thumbnails():
    for page, (link, name) in PAGES.items():
        thumbnail(dl.view(link), name, page)
    for key, lesson in course.built_in().items():
        scene = lesson.steps[LESSON_STEPS.get(key, lesson.stops[0])].scene
        thumbnail(decode_exactly(scene.view_type, scene.texts), scene.picture, f"lesson-{key}")


def animation():
    """The front page while its sample size is dragged from end to end."""
    with sync_playwright() as playwright, server() as address:
        page = launch_chromium(playwright).new_page(viewport={"width": 1280, "height": 690})
        page.emulate_media(reduced_motion="reduce")
        page.goto(f"{address}/?n=50")
        at_rest(page)
        track = slider(page, "Sample size")
        hold(page, track, 0)
        frames = []
        for step in range(31):
            page.mouse.move(*along(track, step / 30))
            page.wait_for_timeout(700)
            shot = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
            frames.append(shot.resize((960, 518), Image.LANCZOS))
    palette = frames[-1].quantize(128)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    pace = {"duration": [150] * len(rest) + [1500], "loop": 2}
    first.save(
        Path(__file__).with_name("front-page.gif"), save_all=True, append_images=rest, **pace
    )


if __name__ == "__main__":
    thumbnails()
    animation()
