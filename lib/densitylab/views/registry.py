"""Every view by its address, and `view`, which opens one as a link or the command does."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from densitylab.errors import InputError, one_of
from densitylab.samples.reading.text import Source
from densitylab.samples.table import read_table
from densitylab.studies.rivals import Rival
from densitylab.studies.roster import Roster
from densitylab.views.base import View
from densitylab.views.codec import decode_exactly, split_link
from densitylab.views.data import Data
from densitylab.views.front import Front
from densitylab.views.settings import spell
from densitylab.views.supnorm.bounds import Bounds
from densitylab.views.supnorm.compare import Compare
from densitylab.views.supnorm.duel import Duel
from densitylab.views.supnorm.estimator import Estimator
from densitylab.views.supnorm.kappa import Kappa
from densitylab.views.supnorm.partition import Partition
from densitylab.views.supnorm.rates import Rates
from densitylab.views.wasserstein.confidence import Confidence
from densitylab.views.wasserstein.coverage import Coverage
from densitylab.views.wasserstein.distances import Distances
from densitylab.views.wasserstein.testing import Testing
from densitylab.views.wasserstein.unbounded import Unbounded
from densitylab.views.wasserstein.windows import Windows

_ALL: list[type[View[Any]]] = [
    *(Kappa, Partition, Estimator, Duel, Rates, Bounds, Compare),
    *(Windows, Distances, Confidence, Coverage, Testing, Unbounded),
]

VIEWS = {each.address: each for each in _ALL}
"""Those that need no file."""

NAMED: dict[str, type[View[Any]]] = {**VIEWS, Data.address: Data}
"""All that a link may name. Without a file, `data` shows its example."""

SHOWN = VIEWS | {Front.address: Front}
"""With that of the front page, which has no name."""


def view(
    address: str,
    /,
    *,
    data: Source | None = None,
    rivals: Mapping[str, Rival | str] | None = None,
    **settings: Any,
) -> View[Any]:
    """One of the dashboard's views. In a notebook it shows itself, with its words and pictures.

    Its `run()` gives a result, which its `figures`, `table` and `summary` present.

    Args:
        address: The name of a page, such as "kappa" or "confidence", or a whole link to one.
            Nothing is fetched.
        data: For the "data" view, a path or an open file to read.
        rivals: For the "compare" view, estimators of your own by name, as `compare` takes them. One
            may also be given by where it is written, as in "mine.py:estimator".
        **settings: Those of the page, by their names in its link. They replace a link's own.

    Examples:
        >>> shown = view("http://localhost:8501/windows?d=8", smoothness=1)
        >>> shown.d, shown.smoothness
        (8, 1.0)
        >>> list(view("kappa", d=2).settings())
        ['d', 'degree', 'u', 'total', 'position', 'motion', 'pin', 'pin_as']
    """
    if not isinstance(address, str):
        raise InputError(f'Give the name of a view, such as "kappa", or a link, not {address!r}.')
    if any(callable(getattr(x, "pdf", x)) for x in settings.values()):
        raise InputError(
            'A view takes its density as text, as in formula="1 + x", so that a link can hold it. '
            "For a function, a law or a fit, use densitylab.density and densitylab.compare."
        )
    return open_view(address, {name: spell(x) for name, x in settings.items()}, data, rivals)


def open_view(
    link: str,
    typed: Mapping[str, str],
    data: Source | None,
    rivals: Mapping[str, Rival | str] | None = None,
) -> View[Any]:
    name, texts = split_link(link)
    view_type = NAMED[one_of("The view", name, NAMED)]
    texts |= view_type.implied(typed) | view_type.only_its_own(typed)
    if rivals is None:
        opened = decode_exactly(view_type, texts)
    elif view_type is Compare:
        opened = _with_rivals(texts, Roster(rivals))
    else:
        raise InputError(f"Only the compare view takes rivals, and {name} does not.")
    if data is None:
        return opened
    if not isinstance(opened, Data):
        raise InputError(f"Only the data view takes a file, and {name} does not.")
    return replace(opened, upload=read_table(data, **opened.reading.stated))


def _with_rivals(texts: Mapping[str, str], rivals: Roster) -> Compare:
    """Text cannot carry a function, so the rivals and the choice among them come last."""
    plain = decode_exactly(Compare, {**texts, "rivals": "", "rival": "best"})
    return replace(plain, rivals=rivals, rival=texts.get("rival", "best").strip().lower())
