from densitylab.ui.page import view_page
from densitylab.views.wasserstein.testing import Testing

with view_page(Testing, "signal", "r", "level") as page:
    page.side_by_side("alternative", "power", widths=(2, 3))
    page.further("rates", "chain")
