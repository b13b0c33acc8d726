"""The `bounds` view: both sides of each checkable statement of Maillard's paper."""

from densitylab.views.supnorm.bounds.view import Bounds

__all__ = ["Bounds"]
