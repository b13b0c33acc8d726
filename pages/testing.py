from densitylab.ui.page import view_page
from densitylab.views.wasserstein.testing import Testing

with view_page(Testing, "study", "signal", "r", "level", "radius") as page:
    if "pretest" in page.pictures:
        page.side_by_side("pretest", "covered", widths=(2, 1))
    else:
        page.side_by_side("alternative", "power", widths=(2, 3))
        page.further("rates", "chain")
