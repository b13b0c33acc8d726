"""The one translation between a view's settings and strings, for links and cache keys."""

from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any, TypeVar

from densitylab.errors import InputError
from densitylab.views.base import View
from densitylab.views.kinds import spell
from densitylab.views.settings import SHARED

AnyView = TypeVar("AnyView", bound=View[Any])

_LONGEST_TEXT = 100


def encode(view: View[Any]) -> dict[str, str]:
    return {name: spell(getattr(view, name)) for name in view.settings()}


def result_key(view: View[Any]) -> tuple[str, ...]:
    """Equal for two views exactly when their results must be equal."""
    settings, unused = view.settings(), view.unused()
    return view.address, *(
        f"{name}={text}"
        for name, text in encode(view).items()
        if not (settings[name].display_only or name in unused)
    )


def decode(view_type: type[AnyView], texts: Mapping[str, str]) -> tuple[AnyView, list[str]]:
    """Build the view that comes closest to `texts`.

    Also return a sentence on each text that was not used as given: why not, and what
    stands in its place. The sentences quote the texts, so show them as plain text.
    """
    values, complaints, settings = SimpleNamespace(), [], view_type.settings()
    for name, setting in settings.items():
        kind, value = setting.kind_in(values), setting.default_in(values)
        if name in texts:
            wanted = kind.parse(_shortened(texts[name].strip()))
            try:
                value = kind.check(name, wanted)
            except InputError as error:
                nearest = kind.nearest(wanted)
                value = value if nearest is None else nearest
                complaints.append(f"Here {error} Using {name}={spell(value) or '(none)'} instead.")
        setattr(values, name, value)
    for name in sorted(texts.keys() - settings.keys() - set(SHARED)):
        complaints.append(f"This view has no setting {_shortened(name)!r}, so it is ignored.")
    return view_type(**vars(values)), complaints


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + "…"
