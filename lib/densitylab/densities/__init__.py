"""Known densities: the type `Truth`, the catalogue, one's own, and those built from wavelets."""

from densitylab.densities.catalogue import FAMILIES, known_density
from densitylab.densities.own import density
from densitylab.densities.truth import Truth
from densitylab.densities.wavelet import alternative, boxed, cascade, sine, von_mises

__all__ = [
    "FAMILIES",
    "Truth",
    "alternative",
    "boxed",
    "cascade",
    "density",
    "known_density",
    "sine",
    "von_mises",
]
