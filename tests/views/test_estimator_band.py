"""What the `estimator` page says of its band."""

import numpy as np
import pytest
from scipy.integrate import quad

import densitylab as dl
from densitylab.views.supnorm.estimator import Estimator


def test_a_smoother_truth_lowers_the_error_but_not_the_band():
    rough, smooth = (Estimator(band="density", smoothness=(beta,)).run() for beta in (0.5, 2))
    assert smooth.split.error.size < rough.split.error.size / 3
    assert smooth.band.margin > 0.85 * rough.band.margin
    assert rough.band.holds
    assert smooth.band.holds


def test_the_band_of_means_is_on_the_cells_of_the_estimate():
    view = Estimator(band="means")
    result = view.run()
    assert result.band.band.levels == result.levels
    cells, pdf = 2 ** result.levels[0], view.truth().pdf
    means = [
        cells * quad(lambda x: pdf([x])[0], k / cells, (k + 1) / cells)[0] for k in range(cells)
    ]
    drawn = {trace.name: trace for trace in view.figures(result)["curves"].figure.data}
    assert drawn["true means"].y[::3] == pytest.approx(means, rel=1e-4)
    assert "holds every one of those means" in view.summary(result)


@pytest.mark.parametrize(
    ("settings", "fault"),
    [
        ({"density": "jump"}, "rougher than the promised r"),
        ({"smoothness": (0.25,)}, "rougher than the promised r"),
        ({"density": "mw10", "L": 0.1}, "needs an L of at least"),
    ],
)
def test_a_broken_promise_is_said_to_void_the_guarantee(settings, fault):
    view = Estimator(band="density", **settings)
    (caveat,) = view.caveats(view.run())
    assert fault in caveat


def test_a_miss_is_called_a_miss():
    view = Estimator(band="density", density="mw10", L=0.1, promised=1)
    assert "misses the truth" in view.summary(view.run())


@pytest.mark.parametrize("d", [1, 2])
def test_plot_draws_a_band_at_its_own_values(d):
    band = dl.band(dl.known_density("cusp", d=d).sample(3000))
    drawn = [trace.y if d == 1 else trace.z for trace in dl.plot(band).data]
    assert np.min(drawn) == pytest.approx(band.lower.min())
    assert np.max(drawn) == pytest.approx(band.upper.max())
