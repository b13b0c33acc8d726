"""Every view, by its address."""

from typing import Any

from densitylab.views.base import View
from densitylab.views.supnorm.estimator import Estimator
from densitylab.views.supnorm.kappa import Kappa
from densitylab.views.supnorm.partition import Partition
from densitylab.views.wasserstein.windows import Windows

_ALL: list[type[View[Any]]] = [
    Kappa,
    Partition,
    Estimator,
    Windows,
]

VIEWS = {view.address: view for view in _ALL}
