"""κ read literally from Definition 1 of Maillard (2022), sharing no code with the library.

It uses every box on a dense grid, the Chebyshev basis, SciPy's solvers and no symmetry, and it
takes the peak at any point of the cell.
"""

from functools import reduce

import numpy as np
from numpy.polynomial import Chebyshev, legendre
from scipy.optimize import linprog, minimize


def dense_edges(count, u, d, point=0.0):
    """Chebyshev-spaced edges, and more around both ends and `point`, at the scale of u."""
    near = min(u ** (1 / (d + 1)), 0.3) * np.geomspace(0.03, 1, max(count // 4, 4))
    even = (1 - np.cos(np.linspace(0, np.pi, count + 1))) / 2
    edges = np.concatenate([even, near, 1 - near[::2], point + near, point - near])
    return np.unique(edges.clip(0, 1).round(14))


def kappa_at(point, *, u, degree, total=False, count=24, extra=()):
    """1 / max f(point) under the constraints of the grid's boxes: at most the true value there."""
    integrals, lengths, values = [], [], []
    for x, r in zip(point, degree, strict=True):
        edges = np.union1d(dense_edges(count, u, len(degree), x), extra)
        low, high = (edges[i] for i in np.triu_indices(len(edges), 1))
        basis = [Chebyshev.basis(k, domain=[0, 1]) for k in range(r + 1)]
        integrals.append(np.array([p.integ()(high) - p.integ()(low) for p in basis]).T)
        lengths.append(high - low)
        values.append([p(x) for p in basis])
    shape = [r + 1 for r in degree]
    bounds = [(0, 0) if total and sum(k) > max(degree) else (-4, 4) for k in np.ndindex(*shape)]
    scale = (
        (1 + u) * np.prod(np.square(shape)) * 4
    )  # Far above the optimum, by Markov's inequality.
    limits = (reduce(np.multiply.outer, lengths) + u) / scale
    objective = reduce(np.kron, values)
    rows = []
    while True:  # Hand the solver only the constraints that it breaks.
        result = linprog(
            -np.array(objective), rows or None, np.ones(len(rows)) if rows else None, bounds=bounds
        )
        ratios = result.x.reshape(shape)
        for table in integrals:
            ratios = np.tensordot(ratios, table, axes=(0, 1))
        ratios /= limits
        by_first_side = np.abs(ratios).reshape(len(ratios), -1)
        if by_first_side.max() <= 1 + 1e-5:
            return 1 / (-result.fun * scale)
        for first, rest in enumerate(by_first_side.argmax(axis=1)):
            if by_first_side[first, rest] > 1 + 1e-5:
                box = (first, *np.unravel_index(rest, ratios.shape[1:]))
                row = reduce(np.kron, [table[i] for table, i in zip(integrals, box, strict=True)])
                rows.append(np.sign(ratios[box]) * row / limits[box])


def integral(f, box):
    """∫ f over the box, (d, 2), by Gauss's rule: exact to degree 5 on each axis."""
    nodes, weights = legendre.leggauss(3)
    axes = [low + (high - low) * (nodes + 1) / 2 for low, high in box]
    points = np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1).reshape(-1, len(box))
    return f(points) @ reduce(np.kron, [weights / 2] * len(box)) * np.prod(np.diff(box))


def seminorm(f, *, u, degree, count=24, starts=8):
    """|f|_u: the best boxes of a dense grid, each then improved by a general optimiser."""
    d = len(degree)
    nodes = [np.linspace(0, 1, r + 1) for r in degree]
    points = np.stack(np.meshgrid(*nodes, indexing="ij"), axis=-1)
    values = f(points.reshape(-1, d)).reshape(points.shape[:-1])
    # On each axis, the antiderivatives of the Lagrange polynomials of the nodes.
    tables = [
        np.polynomial.polynomial.polyint(np.linalg.inv(np.vander(x, increasing=True)))
        for x in nodes
    ]

    def ratios(lows, highs):
        mass = values
        for table, low, high in zip(tables, lows, highs, strict=True):
            change = np.polynomial.polynomial.polyval(
                high, table
            ) - np.polynomial.polynomial.polyval(low, table)
            mass = np.tensordot(mass, change, axes=(0, 0))
        return np.abs(mass) / (reduce(np.multiply.outer, np.abs(np.subtract(highs, lows))) + u)

    edges = dense_edges(count, u, d)
    low, high = (edges[i] for i in np.triu_indices(len(edges), 1))
    grid = ratios([low] * d, [high] * d)
    best = grid.max()
    for _ in range(starts):
        index = list(np.unravel_index(grid.argmax(), grid.shape))
        start, widths = (
            np.concatenate([low[index], high[index]]),
            np.tile(high[index] - low[index], 2),
        )

        def loss(step, start=start, widths=widths, scale=best):
            return -ratios(*(start + widths * step).reshape(2, d)) / scale

        bounds = np.stack([-start / widths, (1 - start) / widths], axis=1)
        best *= max(1, -minimize(loss, np.zeros(2 * d), bounds=bounds).fun)
        close = [
            np.abs(low - low[i]) + np.abs(high - high[i]) <= 0.6 * (high[i] - low[i]) for i in index
        ]
        grid[np.ix_(*close)] = 0  # Start the next one elsewhere.
    return best


def models(d):
    """Every (degree, total) that is supported in dimension d. In d = 1 `total` changes nothing."""
    degrees = np.ndindex(*[{1: 5, 2: 4, 3: 3}[d]] * d)
    return [(r, total) for r in degrees for total in (False, True) if not total or sum(r) > max(r)]
