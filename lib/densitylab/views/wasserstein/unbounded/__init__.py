"""The `unbounded` view: W₁ confidence sets on R^d."""

from densitylab.views.wasserstein.unbounded.view import Unbounded

__all__ = ["Unbounded"]
