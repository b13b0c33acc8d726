"""Empirical wavelet coefficients, and the U-statistic (13) in time linear in the sample."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from densitylab.arrays import Estimated, Floats, as_points
from densitylab.wavelets.basis import Basis, unit_sample
from densitylab.wavelets.norms import Sobolev
from densitylab.wavelets.series import Series, as_series
from densitylab.wavelets.tensor import accumulate, kernel_trace


@dataclass(frozen=True, eq=False)
class Empirical:
    """The coefficients β_lk = Σ_i ψ_lk(X_i)/n of a sample, and each level's estimated variance."""

    series: Series
    noise: Floats
    n: int

    @property
    def unbiased_energies(self) -> Floats:
        """Unbiased estimates of ‖f_l‖²."""
        return self.series.level_energies - self.noise

    def level_risks(self, centre: Series) -> Floats:
        """U_l = ‖β_l - θ_l‖² - V_l, unbiased for ‖f_l - θ_l‖² if θ is from other data.

        This is level l of (13): the sum over all pairs, less the diagonal.
        """
        shared = min(centre.levels, self.series.levels)
        head = self.series.truncated(shared).plus(centre.truncated(shared), times=-1)
        squares = np.concatenate([head.level_energies, self.series.level_energies[shared:]])
        return squares - self.noise


def empirical(points: Floats, *, basis: Basis, levels: int, n: int | None = None) -> Empirical:
    """Levels l < `levels` from `points` in [0, 1)^d. `n` also counts points that fell outside."""
    n = len(points) if n is None else n
    series = Series.from_scaling(basis, accumulate(basis, points, levels) / n)
    diagonal = np.diff([kernel_trace(basis, points, level) for level in range(levels + 1)]) / n
    return Empirical(series, level_noise(diagonal, series.level_energies, n), n)


def level_noise[Levels: (float, Floats)](diagonal: Levels, energies: Levels, n: int) -> Levels:
    """V_l = (D_l - ‖β_l‖²)/(n - 1), where D_l is the sample mean of Σ_k ψ_lk²."""
    return (diagonal - energies) / (n - 1)


def risk_estimate(
    x: ArrayLike, *, centre: Estimated, levels: int, t: float = 1.0, delta: float = 0.75
) -> float:
    """U_{n,j} of (13): an unbiased estimate of ‖K_j(f - centre)‖² in H^{-t,δ}.

    Here f is the density of the sample, and K_j keeps the first j levels. Being unbiased, the
    result may be negative.

    Args:
        x: The sample, of shape (n,) or (n, d), with coordinates from 0 to 1.
        centre: An estimate from other data. A `Series`, or what `estimate` gives, keeps its basis.
            Anything else with a `pdf`, or a function of points, is expanded in Haar's.
        levels: j, the number of levels that count.
        t: How much the norm discounts fine detail: level l counts 2^{-lt} times.
        delta: The power δ of the norm's logarithmic factor.

    Examples:
        >>> import densitylab as dl
        >>> x, uniform = dl.known_density("sine").sample(20_000), Series(Basis("db4", 1))
        >>> round(risk_estimate(x, centre=uniform, levels=4), 2)
        0.01
    """
    loss, centre = Sobolev(t=t, delta=delta), as_series(centre, as_points("x", x).shape[1])
    basis, points = unit_sample(
        x, wavelet=centre.basis.wavelet, periodic=centre.basis.periodic, least=2
    )
    sample = empirical(points, basis=basis, levels=basis.check_levels("levels", levels))
    return float(loss.weights(levels) @ sample.level_risks(centre))
