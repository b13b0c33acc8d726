from densitylab.ui.page import view_page
from densitylab.views.wasserstein.confidence import Confidence

with view_page(Confidence, "radius", "show", "density") as page:
    page.side_by_side("fit", "radii", widths=(3, 2))
    page.side_by_side("levels", "split", widths=(3, 2))
