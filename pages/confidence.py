from densitylab.ui.page import view_page
from densitylab.views.wasserstein.confidence import Confidence

with view_page(Confidence, "radius", "show", "density", "formula") as page:
    page.side_by_side("fit", "ball", widths=(3, 2))
    page.further("baselines", "payoff", "radii", "split", "levels")
