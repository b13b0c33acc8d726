from densitylab.ui.page import view_page
from densitylab.views.supnorm.kappa import Kappa
from densitylab.views.supnorm.kappa.view import prepare_curves

with view_page(Kappa, "degree", "u", "position") as page:
    page.side_by_side("curves", "worst", widths=(3, 2))
    page.further("degrees")
prepare_curves()
