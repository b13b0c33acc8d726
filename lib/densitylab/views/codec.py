"""The one translation between a view's settings and strings, for links and cache keys."""

from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlencode, urlsplit

from densitylab.errors import InputError
from densitylab.views.base import View
from densitylab.views.settings import SHARED, Kind, spell

VERSION_KEY = "v"
VERSION = "1"
"""Of the link format. Every release opens the links of all earlier ones, and a link with no
version is version 1. A change in a setting's name or meaning needs a new version."""

PROJECTOR_KEY = "projector"
"""A link may ask for projector mode. That is no setting of any view."""


def encode(view: View[Any]) -> dict[str, str]:
    return {name: spell(getattr(view, name)) for name in view.settings()}


def to_link(view: View[Any]) -> str:
    """The address and a query that spells out every setting, so that no default can matter."""
    return f"{view.address}?{urlencode({VERSION_KEY: VERSION} | encode(view), safe=',:')}"


def split_link(link: str) -> tuple[str, dict[str, str]]:
    """The address and the texts of a link, with or without its server. Nothing is fetched."""
    try:
        parts = urlsplit(link.strip())
    except ValueError as error:
        raise InputError(f"{shortened(link)!r} is not a link: {error}.") from None
    address = parts.path.rstrip("/").rpartition("/")[2]
    return address, dict(parse_qsl(parts.query, keep_blank_values=True))


def result_key(view: View[Any]) -> tuple[str, ...]:
    """Equal for two views exactly when their results must be equal."""
    settings, unused = view.settings(), view.unused()
    return view.address, *(
        f"{name}={text}"
        for name, text in encode(view).items()
        if not (settings[name].display_only or name in unused)
    )


def decode[AnyView: View[Any]](
    view_type: type[AnyView], texts: Mapping[str, str]
) -> tuple[AnyView, list[str]]:
    """Build the view that comes closest to `texts`.

    Also return a sentence on each text that was not used as given: why not, and what
    stands in its place. The sentences quote the texts, so show them as plain text.
    """
    view, faults = _decode(view_type, texts)
    return view, [f"{fault.lead}{fault.cause} {fault.remedy}" for fault in faults]


def decode_exactly[AnyView: View[Any]](
    view_type: type[AnyView], texts: Mapping[str, str]
) -> AnyView:
    """Build the view that `texts` spell, or raise an InputError: no one would see a notice."""
    view, faults = _decode(view_type, texts)
    if faults:
        raise InputError(faults[0].cause)
    return view


def fitting(view_type: type[View[Any]], texts: Mapping[str, str]) -> dict[str, str]:
    """The texts with no fault left: each is moved to the nearest usable value, or left out."""
    kept = dict(texts)
    for fault in _decode(view_type, texts)[1]:
        if fault.nearest is None:
            del kept[fault.name]
        else:
            kept[fault.name] = spell(fault.nearest)
    return kept


class _Fault(NamedTuple):
    name: str
    lead: str
    cause: str
    remedy: str
    nearest: Any = None


def _decode[AnyView: View[Any]](
    view_type: type[AnyView], texts: Mapping[str, str]
) -> tuple[AnyView, list[_Fault]]:
    values, faults, settings = SimpleNamespace(), [], view_type.settings()
    implied = view_type.implied(texts)
    if (version := texts.get(VERSION_KEY, VERSION)) != VERSION:
        cause = f"This link has format {shortened(version)!r}: it needs a newer densitylab."
        remedy = f"It is read as format {VERSION}, which may be wrong."
        faults.append(_Fault(VERSION_KEY, "", cause, remedy))
    for name, setting in settings.items():
        kind, value = setting.kind_in(values), implied.get(name, setting.default_in(values))
        if name in texts:
            wanted = kind.parse(shortened(texts[name].strip(), kind.longest))
            try:
                value = kind.check(name, wanted)
            except InputError as error:
                nearest = kind.nearest(wanted)
                value = value if nearest is None else nearest
                remedy = f"Using {name}={spell(value) or '(none)'} instead."
                faults.append(_Fault(name, "Here ", str(error), remedy, nearest))
        setattr(values, name, value)
    for name in sorted(texts.keys() - settings.keys() - {*SHARED, VERSION_KEY, PROJECTOR_KEY}):
        cause = f"This view has no setting {shortened(name)!r}."
        faults.append(_Fault(name, "", cause, "It is ignored."))
    return view_type(**vars(values)), faults


def shortened(text: str, longest: int = Kind.longest) -> str:
    return text if len(text) <= longest else text[:longest] + "…"
