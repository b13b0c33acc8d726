"""Everything that a confidence set is told, apart from the data."""

from dataclasses import dataclass

from densitylab.errors import InputError, one_of, real_number
from densitylab.wasserstein.basis import Basis
from densitylab.wasserstein.norms import Sobolev

THRESHOLDS = ("calibrated", "paper")
LEAST_DECAY = 0.05  # of r + t: the bias allowance is a series with ratio 4^{-(r+t)}


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """The class F(r) of Definition 1, the level, the loss H^{-t,δ}, the basis and the estimator.

    The class holds the densities with m ≤ f ≤ M and norm at most B in B^r_{2∞}. The norm counts the
    constant term, so level l has energy at most (B - 1)² 4^{-lr}. Only W₂ needs `m`. `threshold`
    is the rule for keeping a level, and `tau` the τ of the printed rule.
    """

    r: float = 0.5
    B: float = 1.3
    M: float = 3.0
    m: float | None = None
    alpha: float = 0.05
    t: float = 1.0
    delta: float = 0.75
    wavelet: str = "db4"
    periodic: bool = True
    threshold: str = "calibrated"
    tau: float | None = None

    def __post_init__(self) -> None:
        moments = self.basis(1).vanishing_moments
        if real_number("r", self.r, 0) > moments:
            raise InputError(
                f"r={self.r:g} is more than {self.wavelet} can carry: its coefficients decay at "
                f"order {moments} at most. Lower r, or choose a longer wavelet."
            )
        real_number("B", self.B, 1, 1e9)
        real_number("M", self.M, 1, 1e12)
        if self.m is not None and real_number("m", self.m, 0, 1) == 0:
            raise InputError("m must be above 0: leave it out if the density may vanish.")
        real_number("alpha", self.alpha, 1e-12, 1, strict=True)
        if self.r + self.loss.t < LEAST_DECAY:
            raise InputError(
                f"r + t must be at least {LEAST_DECAY}: the bias is unbounded as it nears 0."
            )
        one_of("threshold", self.threshold, THRESHOLDS)
        if self.tau is not None:
            real_number("tau", self.tau, 0, 1e9)
            if self.threshold != "paper":
                raise InputError('tau belongs to the printed rule: add threshold="paper".')

    @property
    def loss(self) -> Sobolev:
        return Sobolev(t=self.t, delta=self.delta)

    def basis(self, d: int) -> Basis:
        return Basis(self.wavelet, d, self.periodic)
