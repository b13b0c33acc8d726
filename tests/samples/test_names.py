"""A fit finds its columns by name, and its notes quote the data's own values."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import densitylab as dl

X = np.random.default_rng(0).beta([2, 5], [5, 1], (400, 2))
FRAME = pd.DataFrame(X, columns=["a", "b"])


@pytest.fixture(scope="module")
def fit():
    return dl.fit_supnorm(FRAME)


@pytest.mark.parametrize("options", [{}, {"method": "averaged"}, {"levels": 1}])
@pytest.mark.parametrize("names", [("a", "b"), (0, 1), (1, 0), (7, "b"), (("m", 1), ("m", 2))])
def test_columns_are_matched_by_name_in_any_order(names, options):
    frame = FRAME.set_axis(list(names), axis=1)
    fit, expected = dl.fit_supnorm(frame, **options), dl.fit_supnorm(X, **options).pdf(X)
    assert fit.columns == names
    np.testing.assert_array_equal(fit.pdf(frame.iloc[:, ::-1]), expected)
    assert not np.allclose(fit.pdf(X[:, ::-1]), expected)


def test_other_columns_are_ignored_in_a_frame_a_row_and_an_arrow_table(fit):
    wide = FRAME.assign(label="text", gap=np.nan)[["gap", "b", "label", "a"]]
    np.testing.assert_array_equal(fit.pdf(wide), fit.pdf(X))
    np.testing.assert_array_equal(fit.pdf(wide.iloc[3]), fit.pdf(X[3:4]))
    np.testing.assert_array_equal(fit.pdf(pa.table(wide)), fit.pdf(X))


def test_without_names_on_one_side_columns_are_read_by_position(fit):
    expected = fit.pdf(X)
    np.testing.assert_array_equal(fit.pdf(pd.DataFrame(X)), expected)
    np.testing.assert_array_equal(dl.fit_supnorm(pd.DataFrame(X)).pdf(FRAME), expected)
    np.testing.assert_array_equal(dl.fit_supnorm(X).pdf(FRAME.set_axis([*"ba"], axis=1)), expected)
    assert dl.fit_supnorm(X).columns is None


def test_a_fit_to_a_series_finds_it_in_a_frame_and_takes_any_other_series():
    fit = dl.fit_supnorm(FRAME["b"])
    np.testing.assert_array_equal(fit.pdf(FRAME), fit.pdf(X[:, 1]))
    np.testing.assert_array_equal(fit.pdf(FRAME.iloc[3]), fit.pdf(X[3, 1]))
    np.testing.assert_array_equal(fit.pdf(FRAME["a"]), fit.pdf(X[:, 0]))
    numbered = dl.fit_supnorm(pd.DataFrame(X)[1])
    np.testing.assert_array_equal(numbered.pdf(pd.Series(X[:, 1])), fit.pdf(X[:, 1]))


@pytest.mark.parametrize(
    ("points", "message"),
    [
        (FRAME.rename(columns={"b": "B"}), "lack 'b': they have 'a', 'B'"),
        (FRAME[["a"]], "lack 'b'"),
        (pd.DataFrame(X)[[1, 0]], "lack 'a', 'b'"),
        (FRAME[["a", "b", "a"]], "More than one column is called 'a'"),
        (FRAME[["b", "a"]].assign(a="text"), "Column 'a' must hold real numbers"),
        (FRAME["a"], r"shape \(m, 2\)"),
    ],
)
def test_points_that_cannot_be_matched_are_refused(fit, points, message):
    with pytest.raises(dl.InputError, match=message):
        fit.pdf(points)


def test_a_fit_with_a_repeated_name_takes_only_the_same_layout(fit):
    twins = FRAME.set_axis(["a", "a"], axis=1)
    repeated = dl.fit_supnorm(twins)
    np.testing.assert_array_equal(repeated.pdf(twins), fit.pdf(X))
    with pytest.raises(dl.InputError, match="More than one column"):
        repeated.pdf(FRAME)


@pytest.mark.parametrize("value", ["1013.2512", "1700000123", "-999", "0.3"])
def test_an_atom_and_a_constant_are_quoted_in_full(value):
    x = float(value) + np.r_[np.zeros(100), X[:, 0] - 0.3]
    assert f"exactly {value}. " in dl.fit_supnorm(x).notes[0]
    with pytest.raises(dl.InputError, match=rf"\(always {value}\)"):
        dl.fit_supnorm(x[:100])
