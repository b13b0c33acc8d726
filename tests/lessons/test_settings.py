"""A setting that a step quotes is that of its scene (`new`) or of its question's (`old`)."""

import pytest

from lessons.prose import says, step


@pytest.mark.parametrize(
    ("name", "phrase"),
    [
        ("three-ways/transport", "shifted by {old[shift]}"),
        ("three-ways/transport", "the shift to {new[shift]}"),
        ("three-ways/spike", "of width {old[width]}"),
        ("three-ways/ripple", "go to {new[frequency]} waves"),
        ("peaks/shrink", "With h = {old[u]},"),
        ("peaks/shrink", "lower h to {new[u]}"),
        ("peaks/kappa", "lines and h = {old[u]},"),
        ("peaks/kappa", "of degree {new[degree]}"),
        ("peaks/price", "from {old[u]} to {new[u]}"),
        ("peaks/price", "the degree is {new[degree]}"),
        ("cells/shape", "only {old[n]} points"),
        ("rates/slope", "beta = {new[smoothness]} the"),
        ("rates/rough", "beta = {new[smoothness]},"),
        ("honest-sets/cover", "s = r = {new[smoothness]}"),
        ("honest-sets/cover", "r = {new[r]}"),
        ("honest-sets/adapt", "with s = {new[smoothness]}"),
        ("honest-sets/adapt", "only r = {new[r]}"),
        ("four-dimensions/hide", "d = {new[d]} dimensions"),
        ("four-dimensions/test", "At signal {new[signal]},"),
        ("four-dimensions/four", "r = {old[smoothness]} and d = {old[d]},"),
        ("four-dimensions/four", "In d = {new[d]},"),
        ("real-data/rows", "by about {new[penalty]}"),
    ],
)
def test_a_quoted_setting_is_the_scenes(name, phrase):
    found = step(name)
    says(name, phrase.format(old=(found.prediction or found).scene.texts, new=found.scene.texts))
