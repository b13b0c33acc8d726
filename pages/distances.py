from densitylab.ui.page import view_page
from densitylab.views.wasserstein.distances import Distances

with view_page(Distances, "pair", "shift", "width", "frequency", "p", "wavelet") as page:
    page.side_by_side("plan", "distances")
    page.side_by_side("comparison", "bounds")
