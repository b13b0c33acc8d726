from typing import cast

import streamlit as st

from densitylab.ui import link
from densitylab.ui.mirror import mirror
from densitylab.ui.page import view_page
from densitylab.views.settings import Choice
from densitylab.views.supnorm.duel.view import Duel

# Each kind of candidate hides the others' controls.
OF_FITS = ("p", "q", "bend", "place")
OF_OTHERS = ("p_formula", "q_formula", "outliers", "scatter")
TRUTH = ("density", "formula")

with view_page(Duel, "candidates", *OF_FITS, *OF_OTHERS, *TRUTH, "on_witness", "window") as page:
    view = cast(Duel, page.view)
    if "step" not in view.unused():
        mirror(
            st.segmented_control,
            "Step",
            key="duel-steps",
            value=view.step,
            choose=lambda step: link.choose(view, "step", step),
            labels=cast(Choice, view.settings()["step"].kind_in(view)).options,
            required=True,
            width="stretch",
            label_visibility="collapsed",
        )
    page.side_by_side("main", "beside", widths=(3, 2))
