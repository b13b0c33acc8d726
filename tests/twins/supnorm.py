"""Maillard's definitions, written out literally with loops. Slow, and independent of lib/."""

import itertools
import math

import numpy as np
from numpy.polynomial import legendre
from scipy.optimize import linprog


def windows(model):
    """Every window, as one (start, end) per axis."""
    per_axis = []
    for axis in model.windows:
        slack = (1 - axis.side) / max(axis.positions - 1, 1)
        starts = [cell + k * slack for cell in range(axis.cells) for k in range(axis.positions)]
        per_axis.append([(s / axis.cells, (s + axis.side) / axis.cells) for s in starts])
    return list(itertools.product(*per_axis))


def volume(box):
    return math.prod(end - start for start, end in box)


def empirical(points, box):
    low, high = np.transpose(box)
    return np.mean(((low <= points) & (points < high)).all(axis=1))


def basis_integrals(basis, start, end):
    integrals = []
    for cell in range(basis.cells):
        domain = (cell / basis.cells, (cell + 1) / basis.cells)
        low, high = np.clip([start, end], *domain)
        for power in range(basis.degree + 1):
            if low < high:
                primitive = legendre.Legendre.basis(power, domain).integ()
            integrals.append(primitive(high) - primitive(low) if low < high else 0.0)
    return np.array(integrals)


def design_row(bases, box):
    row = np.ones(1)
    for basis, (start, end) in zip(bases, box, strict=True):
        row = np.kron(row, basis_integrals(basis, start, end))
    return row


def mass(function, box):
    return design_row(function.bases, box) @ function.coefficients.ravel()


def statistic(function, model, points):
    """T_m(p)."""
    return max(
        abs(mass(function, box) - empirical(points, box)) / (volume(box) + model.h)
        for box in windows(model)
    )


def least_statistic(model, points):
    """The least T_m over the whole model, as one linear programme."""
    boxes = windows(model)
    scale = np.array([volume(box) + model.h for box in boxes])
    design = np.array([design_row(model.bases, box) for box in boxes]) / scale[:, None]
    target = np.array([empirical(points, box) for box in boxes]) / scale
    ones = np.ones((len(boxes), 1))
    cost = np.r_[np.zeros(design.shape[1]), 1]
    constraints = np.block([[design, -ones], [-design, -ones]])
    return linprog(cost, constraints, np.r_[target, -target], bounds=(None, None)).fun


def duel_values(p, q, points):
    """T(p, q) for each window that attains |p − q|_h. Ties leave the witness open."""
    h = min(p.model.h, q.model.h)
    scored = []
    for box in windows(p.model) + windows(q.model):
        own, scale = mass(p.function, box), volume(box) + h
        gap = own - mass(q.function, box)
        scored.append((abs(gap) / scale, np.sign(gap) * (own - empirical(points, box)) / scale))
    distance = max(score for score, _ in scored)
    return distance, [value for score, value in scored if score >= distance - 1e-9]


def winner(table, penalties):
    def criterion(p):
        return max(table[p][q] - penalties[q] for q in range(len(table))) + penalties[p]

    return min(range(len(table)), key=lambda p: (round(criterion(p), 9), penalties[p]))


def peaks_at_an_edge(models, points):
    """Among windows at most 1/8 wide, one at an end has 0.85 of the top height and 1.2 of flat."""
    h = len(points) ** -0.5
    narrow = [box for model in models for box in windows(model) if volume(box) <= 1 / 8]
    heights = {box[0]: empirical(points, box) / (volume(box) + h) for box in narrow}
    at_ends = [height for (start, end), height in heights.items() if start == 0 or end == 1]
    needed = [0.85 * height for height in heights.values()] + [1.2 / (1 + 8 * h)]
    return bool(narrow) and max(at_ends) >= max(needed)
