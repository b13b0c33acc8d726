"""A scene: a view's words and pictures as plain data, which assets/scripts/player.js shows."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

from densitylab.views.base import Handle, Picture, View
from densitylab.views.codec import decode, encode, fitting
from densitylab.views.settings import Number, spell
from densitylab.views.words import unbroken

Scene = dict[str, Any]


def scene[Result](view: View[Result], result: Result, names: Iterable[str]) -> Scene:
    """With the pictures of these names."""
    pictures = view.figures(result)
    return {
        "words": scene_words(view, result),
        "pictures": {name: scene_picture(view, named(pictures, name)) for name in names},
    }


def named(pictures: Mapping[str, Picture], name: str) -> Picture:
    """A setting may take a picture away, and then the main one stands in."""
    return pictures.get(name) or next(iter(pictures.values()))


def scene_words[Result](view: View[Result], result: Result) -> list[tuple[str, str]]:
    """Paragraphs of plain text, each after its style."""
    words = [("summary", view.summary(result)), *(("caveat", c) for c in view.caveats(result))]
    if notes := view.notes(result):
        words.append(("caption", " ".join(notes)))
    return [(style, unbroken(text)) for style, text in words]


def scene_picture(view: View[Any], picture: Picture) -> Scene:
    return {
        "title": unbroken(picture.title),
        "caption": unbroken(picture.caption),
        "hint": unbroken(picture.hint),
        "figure": picture.figure.to_json(),
        "height": picture.figure.layout.height,
        "handle": picture.handle and _handle(view, picture.handle),
    }


def _handle(view: View[Any], handle: Handle) -> Scene:
    def moved(name: str) -> Scene:
        kind = view.settings()[name].kind_in(view)
        assert isinstance(kind, Number)
        if (value := getattr(view, name)) > kind.reach:  # as when it has been typed
            kind = replace(kind, reach=2 * value)
        return {"name": name, "stops": kind.stops()}

    return {
        "label": handle.label,
        "at": list(map(float, handle.at)),
        "origin": list(map(float, handle.origin)),
        "moves": [moved(name) if name else None for name in (handle.across, handle.upward)],
        "also": {name: spell(value) for name, value in handle.also.items()},
    }


def revised[AnyView: View[Any]](view: AnyView, changes: Mapping[str, str]) -> AnyView:
    """The view after these choices, which move any others that they leave no room for."""
    lost = outdated(view, changes)
    texts = {name: text for name, text in encode(view).items() if name not in lost}
    chosen = decode(type(view), fitting(type(view), texts | dict(changes)))[0]
    return replace(view, **{name: getattr(chosen, name) for name in view.settings()})


def outdated(view: View[Any], changed: Collection[str]) -> set[str]:
    """The settings that were picked from a result which these changes replace."""
    computed = {name: each for name, each in view.settings().items() if not each.display_only}
    if not computed.keys() & changed:
        return set()
    return {name for name, each in computed.items() if each.picked and name not in changed}
