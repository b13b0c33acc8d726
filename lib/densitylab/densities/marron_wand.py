"""The fifteen normal mixtures of Marron and Wand (1992), each part as (weight, mean, sd)."""

_BIMODAL = ((-1.0, 2 / 3), (1.0, 2 / 3))

MIXTURES: dict[str, list[tuple[float, float, float]]] = {
    "Gaussian": [(1, 0, 1)],
    "Skewed unimodal": [(1 / 5, 0, 1), (1 / 5, 1 / 2, 2 / 3), (3 / 5, 13 / 12, 5 / 9)],
    "Strongly skewed": [(1 / 8, 3 * ((2 / 3) ** k - 1), (2 / 3) ** k) for k in range(8)],
    "Kurtotic unimodal": [(2 / 3, 0, 1), (1 / 3, 0, 1 / 10)],
    "Outlier": [(1 / 10, 0, 1), (9 / 10, 0, 1 / 10)],
    "Bimodal": [(1 / 2, *mode) for mode in _BIMODAL],
    "Separated bimodal": [(1 / 2, -3 / 2, 1 / 2), (1 / 2, 3 / 2, 1 / 2)],
    "Asymmetric bimodal": [(3 / 4, 0, 1), (1 / 4, 3 / 2, 1 / 3)],
    "Trimodal": [(9 / 20, -6 / 5, 3 / 5), (9 / 20, 6 / 5, 3 / 5), (1 / 10, 0, 1 / 4)],
    "Claw": [(1 / 2, 0, 1), *[(1 / 10, k / 2 - 1, 1 / 10) for k in range(5)]],
    "Double claw": [
        *[(49 / 100, *mode) for mode in _BIMODAL],
        *[(1 / 350, (k - 3) / 2, 1 / 100) for k in range(7)],
    ],
    "Asymmetric claw": [
        (1 / 2, 0, 1),
        *[(2.0 ** (1 - k) / 31, k + 1 / 2, 2.0**-k / 10) for k in range(-2, 3)],
    ],
    "Asymmetric double claw": [
        *[(46 / 100, *mode) for mode in _BIMODAL],
        *[(1 / 300, -k / 2, 1 / 100) for k in (1, 2, 3)],
        *[(7 / 300, k / 2, 7 / 100) for k in (1, 2, 3)],
    ],
    "Smooth comb": [(2.0 ** (5 - k) / 63, (65 - 96 / 2**k) / 21, 32 / 63 / 2**k) for k in range(6)],
    "Discrete comb": [
        *[(2 / 7, (12 * k - 15) / 7, 2 / 7) for k in range(3)],
        *[(1 / 21, 2 * k / 7, 1 / 21) for k in (8, 9, 10)],
    ],
}
