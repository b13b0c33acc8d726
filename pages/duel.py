from typing import cast

import streamlit as st

from densitylab.ui import link
from densitylab.ui.mirror import mirror
from densitylab.ui.page import view_page
from densitylab.views.supnorm.duel.view import STEPS, Duel

with view_page(Duel, "p", "q", "bend", "place", "on_witness", "window") as page:
    view = cast(Duel, page.view)
    mirror(
        st.segmented_control,
        "Step",
        key="duel-steps",
        value=view.step,
        choose=lambda step: link.choose(view, "step", step),
        labels=STEPS,
        required=True,
        width="stretch",
        label_visibility="collapsed",
    )
    page.side_by_side("main", "beside", widths=(3, 2))
