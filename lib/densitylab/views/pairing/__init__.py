"""One figure from those of the present and the pinned setting: overlaid, or side by side."""

from densitylab.views.pairing.overlay import can_overlay, overlaid
from densitylab.views.pairing.panels import Pair, side_by_side
from densitylab.views.pairing.sheet import Sheet

__all__ = ["Pair", "Sheet", "can_overlay", "overlaid", "side_by_side"]
