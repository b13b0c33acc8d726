"""The `duel` view: how an ℓ-estimator thinks, one step at a time."""

from densitylab.views.supnorm.duel.view import Duel

__all__ = ["Duel"]
