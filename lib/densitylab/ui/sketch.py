"""The pad on which a density is drawn, through assets/scripts/sketch.js."""

from typing import Any

from densitylab.ui.scenes import following
from densitylab.ui.served import component
from densitylab.views.own_density import SKETCH_TOP, MayBeOwn


def sketch_pad(view: MayBeOwn[Any]) -> None:
    """What is drawn becomes the view's formula."""
    data = following(view) | {"heights": view.sketch(), "top": SKETCH_TOP}
    component("sketch")(key=f"sketch-{view.address}", data=data)
