"""The kinds of setting that depend on a user's file. Their controls are laid out by hand."""

from dataclasses import dataclass
from typing import Any

from densitylab.errors import InputError
from densitylab.views.kinds import Number

_ANY_NUMBER = Number(-1e300, 1e300)


@dataclass(frozen=True)
class Text:
    """Any text. It may be a user's, so it is never markup."""

    def check(self, name: str, value: Any) -> str:
        if not isinstance(value, str):
            raise InputError(f"{name} must be text, not {value!r}.")
        return value

    def parse(self, text: str) -> Any:
        return text

    def nearest(self, value: Any) -> None:
        return None


@dataclass(frozen=True)
class Limits:
    """A low and a high end, written with a comma, or nothing."""

    def check(self, name: str, value: Any) -> tuple[float, ...]:
        if isinstance(value, tuple | list):
            ends = tuple(_ANY_NUMBER.check(name, end) for end in value)
            if not ends or (len(ends) == 2 and ends[0] < ends[1]):
                return ends
        raise InputError(f"{name} must be low,high with low < high, or empty, not {value!r}.")

    def parse(self, text: str) -> Any:
        return tuple(map(_ANY_NUMBER.parse, text.split(","))) if text else ()

    def nearest(self, value: Any) -> None:
        return None
