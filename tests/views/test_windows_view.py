import pytest

from densitylab.views.wasserstein.windows import Windows


@pytest.mark.parametrize(
    ("d", "r", "s", "opening", "verdicts"),
    [
        (8, 1, 5, "Yes", ["adapts", "cannot adapt", "cannot adapt", "cannot adapt"]),
        (8, 1, 5.25, "No", ["cannot adapt"] * 4),
        (8, 1, 2, "Yes", ["adapts", "adapts", "adapts", "cannot adapt"]),
        (4, 0, 16, "Yes", ["adapts", "cannot adapt", "cannot adapt", "cannot adapt"]),
        (50, 2, 2, "As s", ["nothing to adapt to"] * 4),
    ],
)
def test_the_verdict_follows_theorem_1(d, r, s, opening, verdicts):
    view = Windows(d=d, smoothness=r, s=s)
    result = view.run()
    assert view.summary(result).startswith(opening)
    assert view.table(result)["verdict"].tolist() == verdicts
