from densitylab.ui.page import view_page
from densitylab.views.supnorm.bounds import Bounds

with view_page(Bounds, "contamination", "level", "density", "formula") as page:
    page.picture("ratios")
    page.further("contamination", "errors")
