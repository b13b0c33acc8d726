"""The pictures that were asked for, and the lettered panels that they make."""

from collections.abc import Mapping, Sequence
from string import ascii_lowercase
from typing import NamedTuple

from densitylab.errors import InputError, one_of
from densitylab.views.base import Picture
from densitylab.views.pairing import Pair, Sheet


class Panel(NamedTuple):
    letter: str
    """Empty if the figure has no other panel."""
    label: str
    """Which setting it shows, in a pinned pair."""
    sheet: Sheet


def chosen(pictures: Mapping[str, Picture], asked: object) -> tuple[str, list[Picture]]:
    """The names, joined by commas, and their pictures. `asked` is such text, a list or None."""
    if asked is None:
        asked = next(iter(pictures))
    names = [name.strip() for name in asked.split(",")] if isinstance(asked, str) else asked
    if not isinstance(names, list | tuple) or not names:
        raise InputError(f"picture must be one or more of {', '.join(pictures)}, not {asked!r}.")
    for name in names:
        if names.count(one_of("picture", name, pictures)) > 1:
            raise InputError(f"picture names {name!r} twice: give each picture once.")
    return ",".join(names), [pictures[name] for name in names]


def letters_of(pictures: Sequence[Picture]) -> list[list[str]]:
    """Each picture's letters. A pinned pair has two, and a picture on its own has none."""
    counts = [2 if isinstance(picture.figure, Pair) else 1 for picture in pictures]
    letters = iter(ascii_lowercase)
    return [[next(letters) for _ in range(count) if counts != [1]] for count in counts]


def panels_of(pictures: Sequence[Picture]) -> list[Panel]:
    panels = []
    for picture, letters in zip(pictures, letters_of(pictures), strict=True):
        figure = picture.figure
        parts = figure.halves() if isinstance(figure, Pair) else [("", Sheet.of(figure))]
        panels += [
            Panel(letter, *part) for letter, part in zip(letters or [""], parts, strict=True)
        ]
    return panels
