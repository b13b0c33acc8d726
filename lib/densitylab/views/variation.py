"""Views that can show another setting, or earlier samples, beside the present one."""

import re
from abc import abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any, NamedTuple, Self

import pandas as pd

from densitylab.errors import InputError, in_a_list
from densitylab.views.base import Picture, View
from densitylab.views.codec import encode
from densitylab.views.deferred import DeferredPictures
from densitylab.views.pairing import Sheet, can_overlay, overlaid, side_by_side
from densitylab.views.pin import VARIATIONS, Pin, differences, label, spell_pin
from densitylab.views.points import picture_table
from densitylab.views.settings import SEEDS, Choice, FreeText, Number, Setting, Unset, Whole

MOST_EARLIER = 4


@dataclass(frozen=True, kw_only=True)
class Comparable[Result](View[Result]):
    """It defines `own_figures` and `own_notes` in place of `figures` and `notes`."""

    pin: str = Setting(
        "Pinned setting",
        FreeText(),
        "Another setting to compare with, given by what differs, as in smoothness:0.5 n:2000.",
        display_only=True,
        picked=True,
    ).default("")
    pin_as: str = Setting(
        "Show the pinned setting",
        Choice({"overlaid": "Overlaid", "beside": "Side by side"}),
        "Under the present curves, or in a panel of its own. Maps always get their own panel.",
        display_only=True,
    ).default("overlaid")

    @classmethod
    def settings(cls) -> dict[str, Setting]:
        """A pin is checked against all the other settings, so it comes after them."""
        settings = super().settings()
        settings["pin"] = replace(settings["pin"], kind=partial(Pin, cls))
        last = {name: settings.pop(name) for name in VARIATIONS if name in settings}
        return settings | last

    def unused(self) -> set[str]:
        return super().unused() | (set() if self.pin else {"pin_as"})

    @abstractmethod
    def own_figures(self, result: Result) -> Mapping[str, Picture]:
        """The pictures of the present setting alone."""

    def own_notes(self, result: Result) -> list[str]:
        return []

    def pin_text(self) -> str:
        """The pin that keeps the present setting, with the place of any slice or cut."""
        settings, unused = self.settings(), {*self.unused(), *VARIATIONS}

        def is_kept(name: str) -> bool:
            is_place = isinstance(settings[name].kind_in(self), Number) and name not in unused
            return not settings[name].display_only or (is_place and not settings[name].picked)

        return spell_pin({name: text for name, text in encode(self).items() if is_kept(name)})

    def pinned(self) -> Self | None:
        """The pinned view, which has no pin and no earlier samples."""
        return Pin(type(self), self).view(self.pin) if self.pin else None

    def aligned(self, pinned: Self, result: Result) -> Self:
        """The pinned view as it is drawn beside this result. Change only what is `display_only`."""
        return pinned

    def for_running(self) -> Self:
        """The view with the same result, and every `display_only` setting at its default."""
        settings = self.settings().items()
        defaults: dict[str, Any] = {name: Unset() for name, s in settings if s.display_only}
        return replace(self, **defaults)

    def figures(self, result: Result) -> Mapping[str, Picture]:
        pictures, pinned = self.own_figures(result), self.pinned()
        if pinned is None or isinstance(_outcome(pinned.for_running()), _Refusal):
            return pictures
        theirs, ours = differences(pinned, self), differences(self, pinned)
        labels = label("now", ours), label("pinned", theirs)
        aligned = self.aligned(pinned, result)

        def compared(name: str) -> Picture:
            picture = pictures[name]
            if kept := _drawn(aligned, name):
                picture = self._paired(picture, kept, labels)
            if not (theirs or ours) and name == next(iter(pictures)):
                hint = f"{picture.hint} Now change a setting to compare."
                picture = picture._replace(hint=hint.strip())
            return picture

        return DeferredPictures({name: partial(compared, name) for name in pictures})

    def _paired(self, present: Picture, kept: _Kept, labels: tuple[str, str]) -> Picture:
        sheet, pinned = Sheet.of(present.figure), kept.picture
        if present.points is not None or pinned.points is not None:
            tables = {"now": picture_table(present), "pinned": picture_table(pinned)}
            points = pd.concat(tables, names=["setting"]).reset_index(level=0)
            present = present._replace(points=points.reset_index(drop=True))
        ours, theirs = (
            re.split(r", (?![^(]*\))| \(|\)$", each.title) for each in (present, pinned)
        )
        if clauses := [clause for clause in theirs if clause and clause not in ours]:
            present = present._replace(title=f"{present.title} (pinned: {', '.join(clauses)})")
        if self.pin_as == "overlaid" and can_overlay(sheet, kept.sheet):
            return present._replace(figure=overlaid(sheet, kept.sheet, labels[1]))
        return present._replace(figure=side_by_side(sheet, kept.sheet, labels), wide=True)

    def notes(self, result: Result) -> list[str]:
        own, pinned = self.own_notes(result), self.pinned()
        if pinned is None:
            return own
        theirs, ours = (in_a_list(differences(*two)) for two in ((pinned, self), (self, pinned)))
        if not (theirs or ours):
            return [*own, "The pinned setting is the same as the present one."]
        if theirs and ours:
            said = f"The pinned setting has {theirs}, where the present one has {ours}."
        else:
            said = f"Only the {'pinned' if theirs else 'present'} setting has {theirs or ours}."
        outcome = _outcome(pinned.for_running())
        if isinstance(outcome, _Refusal):
            return [*own, said, f"The pinned setting cannot be shown. {outcome.cause}"]
        remarks = [*pinned.caveats(outcome), *(n for n in pinned.notes(outcome) if n not in own)]
        return [
            *own,
            f"{said} The text describes the present one.",
            *(f"For the pinned setting: {remark}" for remark in remarks),
        ]


@dataclass(frozen=True, kw_only=True)
class Resampled[Result](Comparable[Result]):
    """A view with a `seed`, which draws `drawing.ghosts` of its `earlier_fits`.

    Where it draws none, it puts "earlier" among its `unused` settings.
    """

    earlier: int = Setting(
        "Earlier samples",
        Whole(0, MOST_EARLIER),
        "“New sample” leaves the last few estimates faintly behind. Where they scatter, the error "
        "is noise, and where they agree on a mistake, it is bias. Choose 0 to clear them.",
        display_only=True,
    ).default(0)

    def earlier_fits[Fit](self, fit: Callable[[Self], Fit]) -> list[Fit]:
        """What `fit` gives for this view at each preceding seed, the latest first.

        The answers are cached under `fit`, so it must be a plain function, and keep them small.
        """
        if not self.earlier or "earlier" in self.unused():
            return []
        plain: Any = self.for_running()
        seeds = [(plain.seed - back) % SEEDS for back in range(1, self.earlier + 1)]
        return [_fitted(fit, replace(plain, seed=seed)) for seed in seeds]


class _Refusal(NamedTuple):
    cause: str


class _Kept(NamedTuple):
    picture: Picture
    sheet: Sheet


@lru_cache(maxsize=16)
def _outcome(view: Comparable[Any]) -> Any:
    """The view's result, or its refusal."""
    try:
        return view.run()
    except InputError as error:
        return _Refusal(str(error))


@lru_cache(maxsize=16)
def _pictures(view: Comparable[Any]) -> Mapping[str, Picture]:
    return view.own_figures(_outcome(view.for_running()))


@lru_cache(maxsize=32)
def _drawn(view: Comparable[Any], name: str) -> _Kept | None:
    picture = _pictures(view).get(name)
    return _Kept(picture, Sheet.of(picture.figure)) if picture else None


@lru_cache(maxsize=64)
def _fitted(fit: Callable[[Any], Any], view: Comparable[Any]) -> Any:
    return fit(view)
