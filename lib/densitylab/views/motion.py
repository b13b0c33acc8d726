"""Pictures that move. Their frames are computed here, and played in the browser."""

import plotly.graph_objects as go

from densitylab.views.kinds import Flag
from densitylab.views.settings import Setting

MOTION = Setting("Motion", Flag(), "Adds a picture that you can play, or scrub by hand.")


def film(stills: dict[str, go.Figure], opening: int) -> go.Figure:
    """One figure with a frame for each still, named by the words that read it.

    The stills must have the same traces in the same order. The one at `opening` gives the
    layout, and is what a page shows at first and what is printed.
    """
    frames = [{"name": name, "data": still.data} for name, still in stills.items()]
    first = list(stills.values())[opening]
    return go.Figure(first.data, first.layout, frames).update_layout(meta={"opening": opening})
