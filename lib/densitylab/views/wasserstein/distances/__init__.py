"""The `distances` view: Wasserstein distances beside the Lₚ norms and H^{-1,δ}."""

from densitylab.views.wasserstein.distances.view import Distances

__all__ = ["Distances"]
