"""One level of PyWavelets' periodised transform along every axis of a cube.

The result is one cube of the same shape: the coarser scaling coefficients in the corner at the
origin, and the 2^d - 1 orientations of wavelets around it.
"""

from functools import cache

import numpy as np
import pywt

from densitylab.arrays import Floats

_SHORT = 64  # PyWavelets pays per row, so on rows this short its matrix is quicker


def analyse(wavelet: str, scaling: Floats) -> Floats:
    """From the scaling coefficients at level l + 1 to the block of level l."""
    return _along_every_axis(wavelet, scaling, inverse=False)


def synthesise(wavelet: str, block: Floats) -> Floats:
    """The inverse of `analyse`."""
    return _along_every_axis(wavelet, block, inverse=True)


def corner(block: Floats) -> tuple[slice, ...]:
    """Where a block keeps its scaling coefficients."""
    return (slice(len(block) // 2),) * block.ndim


def _along_every_axis(wavelet: str, cube: Floats, *, inverse: bool) -> Floats:
    size, result = len(cube), cube
    for _ in range(cube.ndim):  # each pass transforms the first axis and moves it to the end
        rows = result.reshape(size, -1).T
        if size <= _SHORT:
            result = rows @ _matrix(wavelet, size, inverse)
        else:
            result = _transform_rows(wavelet, rows, inverse)
    return result.reshape(cube.shape)


def _transform_rows(wavelet: str, rows: Floats, inverse: bool) -> Floats:
    rows = rows.copy()  # PyWavelets needs a writable array
    if inverse:
        return pywt.idwt(*np.hsplit(rows, 2), wavelet, mode="periodization")
    return np.hstack(pywt.dwt(rows, wavelet, mode="periodization"))


@cache
def _matrix(wavelet: str, size: int, inverse: bool) -> Floats:
    return _transform_rows(wavelet, np.eye(size), inverse)
