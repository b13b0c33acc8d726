"""Our margins, which assume only independent rows. See docs/margins.md."""

from densitylab.margins.bands import Band, band
from densitylab.margins.empirical_ball import EmpiricalSet, empirical_set
from densitylab.margins.proven_peaks import Peaks, peaks

__all__ = ["Band", "EmpiricalSet", "Peaks", "band", "empirical_set", "peaks"]
