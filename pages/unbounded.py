from densitylab.ui.page import view_page
from densitylab.views.wasserstein.unbounded import Unbounded

with view_page(Unbounded, "half_width", "density", "radius") as page:
    page.side_by_side("box", "radii")
    page.further("terms")
