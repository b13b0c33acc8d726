"""What a confidence set on R^d is told about a known truth, and how far that truth lies from it."""

import math
from collections.abc import Iterator

import numpy as np

from densitylab.arrays import Floats
from densitylab.densities.factors import OnLine
from densitylab.densities.truth import Truth, require_truth
from densitylab.densities.wavelet import box_edges, boxed
from densitylab.errors import InputError, real_number
from densitylab.wasserstein.assumptions import Recipe
from densitylab.wasserstein.transport import Bracket, from_marginals, potential_flow
from densitylab.wasserstein.unbounded import Moment, UnboundedSet, box_recipe
from densitylab.wavelets.basis import Basis
from densitylab.wavelets.series import Series, cell_averages, project

_LINE_BITS = 14  # an axis is cut into 2^14 cells, as far as memory allows
_LARGEST_LOG = 200


def true_moment(truth: Truth, *, half_width: float) -> Moment:
    """A `Moment` that a known density obeys, at the rate that makes the tail term about least.

    Args:
        truth: A known density.
        half_width: The κ of the box [-κ, κ]^d that `unbounded_set` will use, from 1 to 100.

    Examples:
        >>> import densitylab as dl
        >>> moment = true_moment(dl.known_density("normal"), half_width=5)
        >>> moment.rate, moment.power, round(moment.bound, 2)
        (0.48, 2, 5.0)
    """
    require_truth(truth)
    real_number("half_width", half_width, 1, 100)
    options = list(_moments(truth))
    valid = [option for option in options if option.least_half_width <= half_width]
    return min(valid or options[-1:], key=lambda option: option.mass_beyond(half_width))


def _moments(truth: Truth) -> Iterator[Moment]:
    """Over independent axes the moments multiply, since ‖x‖ ≤ Σ|x_a| and ‖x‖² = Σx_a²."""
    factor = truth.products[0][0]
    for percent in range(1, 100):
        if isinstance(factor, OnLine):
            rate, power, log_bound = factor.moment(percent / 100)
        else:  # in the cube, each x_a² is at most 1
            rate, power, log_bound = percent, 2, percent
        if truth.d * log_bound <= _LARGEST_LOG:
            yield Moment(rate=rate, power=power, bound=math.exp(truth.d * log_bound))


def true_recipe(truth: Truth, *, half_width: float, r: float = 0.5, alpha: float = 0.05) -> Recipe:
    """The `Recipe` for `unbounded_set`, with a known density's own B and M on the box.

    Args:
        truth: A known density.
        half_width: The κ of the box [-κ, κ]^d that `unbounded_set` will use, from 1 to 100.
        r: The smoothness at which B is measured, at most 1.
        alpha: The probability with which the set may miss the law.

    Examples:
        >>> import densitylab as dl
        >>> true_recipe(dl.known_density("normal"), half_width=5)
        Recipe(r=0.5, B=2.669, M=3.989, wavelet='haar', periodic=False)
    """
    box = boxed(truth, half_width=half_width)
    return box_recipe(B=box.class_bound(r), M=max(box.upper_bound, 1), r=r, alpha=alpha)


def true_distance(ball: UnboundedSet, *, truth: Truth) -> Bracket:
    """Bounds `low` ≤ W₁ ≤ `high` from a known density to the centre of a set on R^d.

    The low end comes from the marginals. For the high end, the truth is first moved into the box
    and levelled on fine cells, one axis at a time, and then flows to the centre.

    Args:
        ball: What `unbounded_set` gives.
        truth: A known density of the same dimension.

    Examples:
        >>> import densitylab as dl
        >>> truth, tails = dl.known_density("normal"), Moment(rate=0.25, power=2, bound=1.42)
        >>> x, recipe = truth.sample(5000), box_recipe(B=3, M=4)
        >>> ball = dl.unbounded_set(x, half_width=5, moment=tails, recipe=recipe)
        >>> true_distance(ball, truth=truth).high < ball.w1_radius
        True
    """
    require_truth(truth)
    if not isinstance(ball, UnboundedSet) or ball.cube.centre.d != truth.d:
        raise InputError(f"ball must come from unbounded_set, for a sample with d = {truth.d}.")
    kappa, centre, d = ball.half_width, ball.cube.centre, truth.d
    lines = [truth.marginal([axis]) for axis in range(d)]
    apart = [_line_distance(line, centre.marginal([a]), kappa) for a, line in enumerate(lines)]
    bits = max(centre.levels, min(_LINE_BITS, centre.basis.max_levels))
    if len(truth.products) == 1 and truth.is_separable:
        steps = (project(cell_masses(x, kappa, bits) * 2**bits, wavelet="haar") for x in lines)
        levelling = sum(map(_line_distance, lines, steps, [kappa] * d, strict=True))
    else:  # no mass moves further than across its cell
        levelling = 2 * kappa * math.sqrt(d) / 2**bits + overshoot(truth, kappa)
    ours = cell_masses(truth, kappa, bits) * 2 ** (bits * d)
    flow = potential_flow(ours - cell_averages(centre, resolution=bits), periodic=False)
    return Bracket(from_marginals(apart), levelling + 2 * kappa * flow)


def cell_masses(truth: Truth, half_width: float, resolution: int) -> Floats:
    """Masses of the box's (2^resolution,)*d cells. The outer cells take in what lies beyond."""
    Basis("haar", truth.d).check_levels("resolution", resolution)
    edges = np.r_[-np.inf, box_edges(half_width, resolution)[1:-1], np.inf]
    return truth.box_masses([(edges[:-1], edges[1:])] * truth.d)


def overshoot(truth: Truth, half_width: float) -> float:
    """Σ_a E(|X_a| - κ)₊: the cost of carrying the outside mass to the box along the axes."""
    beyond = half_width + np.linspace(0, 16, 4097)
    tails = (1 - truth.marginal([a]).box_masses([(-beyond, beyond)]) for a in range(truth.d))
    return sum(float(np.trapezoid(np.maximum(tail, 0), beyond)) for tail in tails)


def _line_distance(line: Truth, steps: Series, half_width: float) -> float:
    """∫|F - G|, from a law on the line to a Haar series on [-κ, κ]."""
    bits = max(steps.levels, _LINE_BITS)
    edges = box_edges(half_width, bits)
    ours = line.box_masses([(np.full(len(edges), -np.inf), edges)])
    theirs = np.append(0, cell_averages(steps, resolution=bits).cumsum()) / 2**bits
    return float(np.trapezoid(np.abs(ours - theirs), edges)) + overshoot(line, half_width)
