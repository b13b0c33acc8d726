from densitylab.ui.page import view_page
from densitylab.views.supnorm.estimator import Estimator

with view_page(
    Estimator, "density", "degree", "style", "through_worst", "section", "position"
) as page:
    if "overview" in page.pictures:
        page.picture("overview")
    page.side_by_side("curves", "split", widths=(3, 1))
