from densitylab.ui.page import view_page
from densitylab.views.wasserstein.distances import Distances

with view_page(Distances, "pair", "shift", "width", "frequency") as page:
    page.side_by_side("plan", "contrast", widths=(3, 2))
    page.further("distances", "comparison", "bounds")
