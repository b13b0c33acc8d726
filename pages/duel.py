from typing import cast

import streamlit as st

from densitylab.ui import link
from densitylab.ui.controls import mirrored
from densitylab.ui.page import view_page
from densitylab.views.supnorm.duel.view import STEPS, Duel

with view_page(Duel, "p", "q", "bend", "place") as page:
    view = cast(Duel, page.view)
    st.segmented_control(
        "Step",
        list(STEPS),
        format_func=STEPS.__getitem__,
        required=True,
        width="stretch",
        label_visibility="collapsed",
        **mirrored("duel-steps", view.step, lambda step: link.choose(view, "step", step)),
    )
    page.side_by_side("main", "beside", widths=(4, 3))
