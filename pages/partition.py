import streamlit as st

from densitylab.ui import link
from densitylab.ui.mirror import mirror
from densitylab.ui.page import view_page
from densitylab.views.settings import spell
from densitylab.views.supnorm.partition import Partition
from densitylab.views.words import cells

with view_page(Partition, "density", "formula", "constants", "position") as page:

    def pick(levels: str) -> None:
        link.choose(page.view, "levels", levels)

    left, right = page.row("cells", "criterion", widths=(4, 3))
    with left:
        page.picture("cells")
    with right:
        page.picture("criterion", click=pick)
        options = {"": "the selected one"} | {spell(j): cells(j) for j in page.result.levels}
        mirror(
            st.selectbox,
            "Click any partition above to see its fit, or choose it here",
            key="partition-levels",
            value=spell(page.result.flagged.picked or ()),
            choose=pick,
            labels=options,
        )
