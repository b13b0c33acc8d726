"""A pin as text, the view that it leads to, and how that differs from the present one in words."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from densitylab.errors import InputError, one_of
from densitylab.views.base import View
from densitylab.views.codec import decode_exactly, fitting, shortened
from densitylab.views.settings import Choice, FormulaText, Kind, Setting, spell
from densitylab.views.words import number

VARIATIONS = ("pin", "pin_as", "earlier")
"""The settings that add to a view's own pictures. No pin holds one."""

_LONGEST_LABEL = 26


@dataclass(frozen=True)
class Pin(Kind):
    """Pairs such as "smoothness:0.5 n:2000", which replace these settings of the present view."""

    view_type: type[View[Any]]
    present: Any
    """Anything with the view's other settings as attributes."""

    longest = 600 + 3 * FormulaText.longest

    def check(self, name: str, value: Any) -> str:
        if not isinstance(value, str) or len(value) > self.longest:
            raise InputError(f"{name} must be text of at most {self.longest} characters.")
        if value:
            self.view(value)
        return " ".join(value.split())

    def nearest(self, value: Any) -> str | None:
        try:
            pairs = self._pairs(value)
        except InputError:
            return None
        fitted = self._fitted(pairs)
        if len(value) > self.longest or not pairs.keys() <= fitted.keys():
            return None
        return spell_pin({name: fitted[name] for name in pairs})

    def view(self, text: str) -> Any:
        """The pinned view. Those present settings that the pin leaves no room for are moved."""
        pairs = self._pairs(text)
        try:
            return decode_exactly(self.view_type, self._fitted(pairs) | pairs)
        except InputError as error:
            raise InputError(f"the pin's {error}") from None

    def _names(self) -> list[str]:
        return [name for name in self.view_type.settings() if name not in VARIATIONS]

    def _fitted(self, pairs: dict[str, str]) -> dict[str, str]:
        if not pairs:
            return {}
        texts = {name: spell(getattr(self.present, name)) for name in self._names()}
        return fitting(self.view_type, texts | pairs)

    def _pairs(self, text: str) -> dict[str, str]:
        pairs: dict[str, str] = {}
        for pair in text.split():
            name, colon, value = pair.partition(":")
            if not colon or name in pairs:
                raise InputError(
                    f"pin must give each setting once, as in d:2, not {shortened(text)!r}."
                )
            one_of("a pinned setting", shortened(name), self._names())
            is_formula = isinstance(self.view_type.settings()[name].kind, FormulaText)
            pairs[name] = value.replace("_", " ") if is_formula else value
        return pairs


def spell_pin(texts: Mapping[str, str]) -> str:
    """Spaces part the pairs, so those of a formula are written as underscores."""
    return " ".join(f"{name}:{text.replace(' ', '_')}" for name, text in texts.items())


def differences(view: View[Any], other: View[Any]) -> list[str]:
    """Those of the view's settings that have an effect and are not the other's, as "n = 2,000"."""
    idle = {*view.unused(), *VARIATIONS}
    return [
        _phrase(view, name, setting)
        for name, setting in view.settings().items()
        if name not in idle and _alike(getattr(view, name)) != _alike(getattr(other, name))
    ]


def label(lead: str, phrases: list[str]) -> str:
    """As many of the phrases as fit in a legend."""
    shown = len(phrases)
    while shown > 1 and len(", ".join(phrases[:shown])) > _LONGEST_LABEL:
        shown -= 1
    more = ", …" if shown < len(phrases) else ""
    return f"{lead}: {', '.join(phrases[:shown])}{more}" if phrases else lead


def _alike(value: Any) -> Any:
    """One number for all axes is the same as that number for each."""
    return value[:1] if isinstance(value, tuple) and len(set(value)) == 1 else value


def _phrase(view: View[Any], name: str, setting: Setting) -> str:
    value, kind, called = getattr(view, name), setting.kind_in(view), _called(name, setting)
    if isinstance(kind, Choice):
        return f"{called} “{kind.options[value]}”"
    if isinstance(kind, FormulaText):
        is_drawn = re.fullmatch(r"curve\([^()]*\)", value)
        return "a drawn curve" if is_drawn else f"{called} {shortened(value, _LONGEST_LABEL)}"
    if isinstance(value, bool | str):
        return f"“{setting.label}” {'on' if value else 'off'}"
    parts = [
        f"{part:,}" if isinstance(part, int) else number(part, 7)
        for part in (value if isinstance(value, tuple) else [value])
    ]
    if not parts:
        return f"{called} not picked"
    return f"{called} = {parts[0] if len(parts) == 1 else '(' + ', '.join(parts) + ')'}"


def _called(name: str, setting: Setting) -> str:
    """The setting's symbol, if its label has one, or else the label up to any comma."""
    if setting.called:
        return setting.called
    words = setting.label.split()
    symbols = [word for word in words if len(word) <= 2 and (word == name or not word.isascii())]
    lead = setting.label.partition(",")[0]
    return symbols[0] if symbols else lead[0].lower() + lead[1:]
