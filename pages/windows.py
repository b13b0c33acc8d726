from densitylab.ui.page import view_page
from densitylab.views.wasserstein.windows import Windows

with view_page(Windows, "s", "loss") as page:
    page.side_by_side("map", "width")
    page.side_by_side("exponents", "verdicts")
