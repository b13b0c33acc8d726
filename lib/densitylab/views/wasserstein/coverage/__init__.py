"""The `coverage` view: the coverage and the radius of a set over many samples."""

from densitylab.views.wasserstein.coverage.view import Coverage

__all__ = ["Coverage"]
