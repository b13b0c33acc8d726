"""A lacunary density whose roughness L and height ‖p‖_∞ can be set apart from each other."""

from dataclasses import dataclass

from densitylab.arrays import Floats
from densitylab.densities.catalogue import known_density
from densitylab.densities.density import Density
from densitylab.densities.factors import Lacunary


@dataclass(frozen=True)
class Rippled(Lacunary):
    """The Weierstrass sum with its waves scaled by `depth`, continued over [0, `width`].

    Like every factor it lives on [0, 1], so that interval is squeezed. Unsqueezed, its height
    falls as 1/width and its seminorm as depth/width.
    """

    depth: float = 1.0
    width: int = 1

    @property
    def singular_points(self) -> tuple[float, ...]:
        return (self.centre / self.width,)

    def _waves(self, x: Floats, order: int) -> Floats:
        return self.depth * float(self.width) ** order * super()._waves(x * self.width, order)


def rippled(smoothness: tuple[float, ...], *, depth: float = 1.0, width: int = 1) -> Density:
    """The lacunary density with shallower waves on every axis, and its first axis widened."""
    (plain,) = known_density("lacunary", d=len(smoothness), smoothness=smoothness).products
    factors = tuple(
        Rippled(beta, factor.singular_points[0], depth, 1 if axis else width)
        for axis, (beta, factor) in enumerate(zip(smoothness, plain, strict=True))
    )
    return Density((1.0,), (factors,), smoothness)
