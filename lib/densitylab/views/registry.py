"""Every view that needs no file, by its address."""

from typing import Any

from densitylab.views.base import View
from densitylab.views.supnorm.bounds import Bounds
from densitylab.views.supnorm.compare import Compare
from densitylab.views.supnorm.duel import Duel
from densitylab.views.supnorm.estimator import Estimator
from densitylab.views.supnorm.kappa import Kappa
from densitylab.views.supnorm.partition import Partition
from densitylab.views.supnorm.rates import Rates
from densitylab.views.wasserstein.confidence import Confidence
from densitylab.views.wasserstein.coverage import Coverage
from densitylab.views.wasserstein.distances import Distances
from densitylab.views.wasserstein.testing import Testing
from densitylab.views.wasserstein.unbounded import Unbounded
from densitylab.views.wasserstein.windows import Windows

_ALL: list[type[View[Any]]] = [
    *(Kappa, Partition, Estimator, Duel, Rates, Bounds, Compare),
    *(Windows, Distances, Confidence, Coverage, Testing, Unbounded),
]

VIEWS = {view.address: view for view in _ALL}
