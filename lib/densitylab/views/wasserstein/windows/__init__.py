"""The `windows` view: over which smoothnesses a confidence set can adapt, loss by loss."""

from densitylab.views.wasserstein.windows.view import Windows

__all__ = ["Windows"]
