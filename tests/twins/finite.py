"""Section 3 of Maillard's paper, word for word, for a finite list and the boxes of a grid."""

import math
from functools import cache
from itertools import combinations, product

import numpy as np


def boxes(edges):
    return list(product(*(combinations(lines, 2) for lines in edges)))


def volume(box):
    return math.prod(high - low for low, high in box)


@cache
def cdf(law, t):
    return law.cdf(t)


def mass(laws, box):
    """Of a candidate that has a scipy law on each axis."""
    return math.prod(cdf(law, b) - cdf(law, a) for law, (a, b) in zip(laws, box, strict=True))


def statistics(points, candidates, edges, h):
    """T(p, q) and |p − q|_h for all pairs, by trying every box."""
    sets = boxes(edges)
    masses = [[mass(laws, box) for box in sets] for laws in candidates]
    table, distances = np.zeros((2, len(candidates), len(candidates)))
    for (i, p), (k, q) in product(enumerate(masses), repeat=2):
        ratios = [abs(p[c] - q[c]) / (volume(box) + h) for c, box in enumerate(sets)]
        c = int(np.argmax(ratios))
        inside = [all(a <= t < b for t, (a, b) in zip(x, sets[c], strict=True)) for x in points]
        table[i, k] = np.sign(p[c] - q[c]) * (p[c] - np.mean(inside)) / (volume(sets[c]) + h)
        distances[i, k] = ratios[c]
    return table, distances
