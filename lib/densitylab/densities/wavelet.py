"""Test densities for the confidence sets: rough, smooth and least favourable."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from densitylab.arrays import Floats
from densitylab.densities.wavelet_product import Factor, WaveletDensity
from densitylab.errors import InputError, real_number, whole_number
from densitylab.montecarlo import Seed, generator
from densitylab.wasserstein.basis import Basis
from densitylab.wasserstein.grids import expand, value_range
from densitylab.wasserstein.series import Series, sign_pattern

_SMOOTH_LEVELS = 14
_ROUNDING = 1e-26  # a smaller level energy is rounding error, which 4^{lr} would blow up


def cascade(
    smoothness: float,
    *,
    d: int,
    amplitude: float = 0.2,
    wavelet: str = "db4",
    active: int | None = None,
    levels: int = 12,
    rng: Seed = 0,
) -> WaveletDensity:
    """g(x₁)g(x₂), uniform in the other axes, where g has coefficients ±amplitude · 2^{-l(s+1/2)}.

    `active` axes carry g; two by default. With one, every level has all the energy that F(s)
    allows, which is least favourable for the bias. With Haar it is a step function at any s.
    """
    s = real_number("smoothness", smoothness, 0, 16)
    amplitude = real_number("amplitude", amplitude, 0)
    series, source = Series(Basis(wavelet, 1)), generator(rng)
    for level in range(whole_number("levels", levels, 1, 16)):
        pattern = sign_pattern(series.basis, level, source)
        series = series.plus(pattern, times=amplitude * 2 ** (-level * s))
    return _product(_certified(series, amplitude), d, active, s)


def cascade_energies(smoothness: float, *, d: int, levels: int, amplitude: float = 0.2) -> Floats:
    """The level energies of `cascade` on its default axes, to depths that no series could hold."""
    decay = 4.0 ** -real_number("smoothness", smoothness, 0, 16)
    depths = np.arange(whole_number("levels", levels, 1, 1000))
    own = real_number("amplitude", amplitude, 0, 1) ** 2 * decay**depths
    # On two axes the energy up to level l is squared: (A + e)² - A², with A = 1 + Σ_{i<l} e_i.
    return own if whole_number("d", d, 1) == 1 else own * (2 + 2 * np.cumsum(own) - own)


def alternative(
    level: int,
    *,
    d: int,
    r: float,
    amplitude: float,
    wavelet: str = "haar",
    active: int | None = None,
    rng: Seed = 0,
) -> WaveletDensity:
    """f_ω = 1 + ε 2^{-l(r+d/2)} Σ_k ω_k ψ_lk, from the proof of Theorem 5, with ε = `amplitude`.

    It has norm 1 + ε in F(r), all spent on one level, and the signs ω are drawn from `rng`. With
    `active`, only that many axes vary, which lets a high dimension have a finer level.
    """
    Basis(wavelet, d)
    basis = Basis(wavelet, d if active is None else whole_number("active", active, 1, d))
    r, amplitude = real_number("r", r, 0, 16), real_number("amplitude", amplitude, 0)
    pattern = sign_pattern(basis, level, generator(rng))
    series = Series(basis).plus(pattern, times=amplitude * 2 ** (-level * r))
    return _product(_certified(series, amplitude), d, 1, r)


def sine(
    amplitude: float = 0.25,
    *,
    d: int,
    frequency: int = 1,
    wavelet: str = "db4",
    active: int | None = None,
) -> WaveletDensity:
    """1 + amplitude · sin(2π · frequency · x) on each active axis. It owes nothing to the basis."""
    amplitude = real_number("amplitude", amplitude, 0, 1)
    formula = partial(_sine, amplitude, whole_number("frequency", frequency, 1, 64))
    return _product(_expanded(formula, wavelet, 1 - amplitude, 1 + amplitude), d, active, math.inf)


def von_mises(
    concentration: float = 0.5, *, d: int, wavelet: str = "db4", active: int | None = None
) -> WaveletDensity:
    """A bump ∝ exp(concentration · cos 2π(x - 0.4)) on each active axis, off the dyadic grid."""
    formula = partial(_von_mises, real_number("concentration", concentration, 0, 50))
    low, high = formula(np.array([0.9, 0.4])).tolist()
    return _product(_expanded(formula, wavelet, low, high), d, active, math.inf)


def _sine(amplitude: float, frequency: int, x: Floats) -> Floats:
    return 1 + amplitude * np.sin(2 * np.pi * frequency * x)


def _von_mises(concentration: float, x: Floats) -> Floats:
    return np.exp(concentration * np.cos(2 * np.pi * (x - 0.4))) / np.i0(concentration)


def _certified(series: Series, amplitude: float) -> Factor:
    low, high = value_range(series)
    if low < 0:
        largest = 0.995 * amplitude / (1 - low)  # so that three digits do not round it up
        raise InputError(
            f"amplitude={amplitude:g} may make the density negative: use at most {largest:.3g}."
        )
    return Factor(series, low, high)


def _expanded(formula: Callable[[Floats], Floats], wavelet: str, low: float, high: float) -> Factor:
    series = expand(formula, basis=Basis(wavelet, 1)).truncated(_SMOOTH_LEVELS)
    signal = series.level_energies > _ROUNDING
    blocks = tuple(block * keep for block, keep in zip(series.blocks, signal, strict=True))
    return Factor(replace(series, blocks=blocks), low, high, formula)


def _product(factor: Factor, d: int, copies: int | None, smoothness: float) -> WaveletDensity:
    basis = factor.series.basis
    Basis(basis.wavelet, d)
    copies = min(d, 2) if copies is None else whole_number("active", copies, 1, d)
    uniform = Factor(Series(Basis(basis.wavelet, 1)), 1.0, 1.0)
    return WaveletDensity((factor,) * copies + (uniform,) * (d - copies * basis.d), smoothness)
