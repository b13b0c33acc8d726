"""The `rates` view: how fast the sup-norm error falls, beside Theorems 5 and 6."""

from densitylab.views.supnorm.rates.view import Rates

__all__ = ["Rates"]
