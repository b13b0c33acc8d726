from densitylab.ui.page import view_page
from densitylab.views.supnorm.compare import Compare

with view_page(Compare, "density", "formula", "rival", "samples") as page:
    page.side_by_side("curves", "sup", widths=(3, 2))
    page.further("slopes", "ratios", "others")
