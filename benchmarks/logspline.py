"""R's `logspline`, given the support: a peer in d = 1 if `Rscript` on the PATH has it."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from densitylab.errors import InputError
from densitylab.studies.methods import Method, broken_line
from densitylab.supnorm.piecewise import Piecewise

CELLS = 2**14
MOST_SECONDS = 60
MASS_TOLERANCE = 0.05


def _rscript(*arguments: object) -> str:
    """Run R, and give its warnings."""
    command = ["Rscript", "--default-packages=stats", *map(str, arguments)]
    done = subprocess.run(command, check=True, capture_output=True, text=True, timeout=MOST_SECONDS)
    return done.stderr


def is_installed() -> bool:
    if shutil.which("Rscript") is None:
        return False
    try:
        _rscript("-e", "library(logspline)")
    except subprocess.CalledProcessError:
        return False
    return True


def fit(points: np.ndarray) -> Piecewise:
    """Each fit has a process of its own, so that a crash costs one sample and not the run."""
    with tempfile.TemporaryDirectory() as folder:
        sample, density = Path(folder, "sample"), Path(folder, "density")
        points.tofile(sample)
        try:
            warnings = _rscript(Path(__file__).with_suffix(".R"), sample, density, CELLS + 1)
        except subprocess.SubprocessError as error:
            raise InputError("it gave no estimate") from error
        values = np.fromfile(density)
    if "re-ran with oldlogspline" in warnings:
        print(f"logspline fell back on oldlogspline at n = {len(points):,}", file=sys.stderr)
    if not abs(np.trapezoid(values) / CELLS - 1) <= MASS_TOLERANCE:
        raise InputError("its estimate does not have mass 1")
    return broken_line(values)


LOGSPLINE = Method("logspline", fit)
