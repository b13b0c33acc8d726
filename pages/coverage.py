from functools import partial
from typing import cast

import streamlit as st

from densitylab.ui.page import player, view_page
from densitylab.views.wasserstein.coverage import Coverage

with view_page(Coverage, "study", "density", "formula", "radius", "samples") as page:
    view = cast(Coverage, page.view)
    if view.study == "growth":
        page.side_by_side("weak", "strong", widths=(3, 2))
        page.further("weak-exponents", "strong-exponents")
    else:
        left, right = st.columns((2, 1), gap="medium")
        with left:
            player(view, partial(view.one_by_one, page.result), view.slots)
        with right:
            page.picture("coverage")
        page.further("radii", "baselines")
