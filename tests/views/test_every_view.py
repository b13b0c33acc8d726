"""What all views must do. A view in the registry is tested here with no further work."""

from dataclasses import replace

import numpy as np
import pytest

from densitylab.views.codec import decode, encode, result_key
from densitylab.views.pin import Pin
from densitylab.views.registry import VIEWS
from densitylab.views.settings import Choice, Flag, FormulaText, PerAxis


def extremes(kind):
    if isinstance(kind, Choice):
        return list(kind.options)
    if isinstance(kind, Flag):
        return [False, True]
    if isinstance(kind, FormulaText):
        return ["exp(x)", "(x < 0.3) + x^2"]
    if isinstance(kind, Pin):
        return ["", "d:1"]
    if isinstance(kind, PerAxis):
        return [(value,) for value in extremes(kind.each)]
    return [kind.nearest(kind.low), kind.nearest(kind.high)]


def random_view(view_type, seed):
    """Each setting at its default or at an extreme, with a sample that is quick to compute."""
    rng, texts = np.random.default_rng(seed), {}
    for name, setting in view_type.settings().items():
        view, _ = decode(view_type, texts)
        options = extremes(kind := setting.kind_in(view))
        if name == "n":
            options = [options[0], kind.nearest(min(view.n, 2000))]
        elif name == "d":
            options = [options[0], kind.nearest(2), kind.nearest(3)]
        elif rng.random() < 0.3:
            continue
        value = options[rng.integers(len(options))]
        texts[name] = str(value[0] if isinstance(value, tuple) else value)
    view, complaints = decode(view_type, texts)
    assert complaints == []
    return view


def assert_presentable(view, result):
    summary, pictures = view.summary(result), view.figures(result)
    words = [summary, *(p.title + p.caption for p in pictures.values())]
    words += [standing.detail for standing in view.standing(result)]
    assert not any("nan" in text.lower().replace("(", " ").split() for text in words)
    assert summary.endswith(".")
    assert len(view.table(result)) > 0
    assert view.standing(result)
    for picture in pictures.values():
        assert picture.title
        assert picture.caption
        assert picture.figure.data


@pytest.mark.parametrize("view_type", VIEWS.values(), ids=VIEWS)
class TestEveryView:
    def test_it_opens_on_a_picture_and_a_sentence(self, view_type):
        view = view_type()
        assert_presentable(view, next(view.stages()).result)
        assert all(setting.help for setting in view.settings().values())

    @pytest.mark.parametrize("seed", range(6))
    def test_extreme_settings_survive_the_codec_and_give_a_picture(self, view_type, seed):
        view = random_view(view_type, seed)
        assert decode(view_type, encode(view)) == (view, [])
        assert_presentable(view, next(view.stages()).result)

    def test_settings_left_out_of_the_key_leave_the_result_alone(self, view_type):
        view = random_view(view_type, 0)
        changes = {
            name: extremes(setting.kind_in(view))[-1]
            for name, setting in view.settings().items()
            if setting.display_only
        }
        other = replace(view, **changes)
        assert result_key(other) == result_key(view)
        first, second = (next(each.stages()).result for each in (view, other))
        assert view.summary(first) == view.summary(second)
