from densitylab.ui import link
from densitylab.ui.page import view_page
from densitylab.views.supnorm.estimator import Estimator

FIT = ("density", "formula", "method", "degree")
BAND = ("band", "promised", "L")

with view_page(Estimator, *FIT, *BAND, "through_worst", "section", "position") as page:
    if "overview" in page.pictures:
        page.picture("overview", turn=lambda eye: link.choose(page.view, "eye", tuple(eye)))
        page.picture("curves")
        page.further("split")
    else:
        page.side_by_side("curves", "split", widths=(5, 2))
