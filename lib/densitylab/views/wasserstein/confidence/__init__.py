"""The `confidence` view: one confidence set on the torus, taken apart."""

from densitylab.views.wasserstein.confidence.view import Confidence

__all__ = ["Confidence"]
