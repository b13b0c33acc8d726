from densitylab.ui.page import view_page
from densitylab.views.wasserstein.windows import Windows

with view_page(Windows, "s", "loss") as page:
    page.side_by_side("map", "width", widths=(3, 2))
    page.further("exponents", "verdicts", "all-wedges")
