from densitylab.ui.page import view_page
from densitylab.views.wasserstein.windows import Windows

with view_page(Windows, "s", "loss", "motion") as page:
    page.side_by_side("motion" if "motion" in page.pictures else "map", "width")
    page.side_by_side("exponents", "verdicts")
