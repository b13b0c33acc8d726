from functools import partial

import streamlit as st

from densitylab.locations import ASSETS
from densitylab.ui import link, projector
from densitylab.ui.contents import GENERAL, SUP_NORM, WASSERSTEIN
from densitylab.ui.controls import strip
from densitylab.ui.page import live
from densitylab.ui.thumbnails import page_cards
from densitylab.views.codec import decode
from densitylab.views.front import Front

FIRST = (*SUP_NORM[:3], WASSERSTEIN[0], *GENERAL[:2])

view, complaints = decode(Front, st.query_params.to_dict())
projector.heading(view.title, None, partial(link.switch, SUP_NORM[0].script))
left, right = st.container(key="front").columns((7, 3), gap="medium")
with right:
    st.markdown("Two research papers answer, and their methods really run here.")
    page_cards(FIRST, "first")
with left:
    strip(view, ("d", "smoothness", "n", "seed"))
with left, live(view, complaints) as page:
    page.picture("estimate")
st.header("And how wrong might it be?", anchor=False)
left, right = st.columns((3, 7), gap="medium")
with left:
    st.markdown(
        "**Maillard (2022)** made the estimator above. **Deo and Randrianarisoa** ask for a margin "
        "of error that is honest about rough densities, and yet shrinks by itself for smooth ones. "
        "That depends on how error is measured. Measured by the cost of moving mass, it can always "
        "be done up to dimension 4, and often beyond."
    )
    strip(view, ("dimension",), key="second-strip")
with right:
    page.picture("margins")
st.header("Go further", anchor=False)
page_cards((each for each in (*GENERAL, *SUP_NORM, *WASSERSTEIN) if each not in FIRST), "further")
if view.d == 1:
    st.html(ASSETS / "falling.css")
