from densitylab.ui.page import view_page
from densitylab.views.supnorm.rates import Rates

with view_page(Rates, "study", "density", "formula", "degree", "last", "doublings") as page:
    page.side_by_side("errors", "beside", widths=(2, 1))
