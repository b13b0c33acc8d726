"""A picture's points as a table, and any table as CSV."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from densitylab.views.base import Picture
from densitylab.views.points import picture_table

__all__ = ["picture_table", "points_of", "to_csv"]

_STARTS_A_FORMULA = ("=", "+", "-", "@")


def points_of(name: str, pictures: Sequence[Picture]) -> pd.DataFrame:
    """The points of several pictures follow one another, and a first column names the picture."""
    tables = dict(zip(name.split(","), map(picture_table, pictures), strict=True))
    if len(tables) == 1:
        return tables[name]
    points = pd.concat(tables)
    points.insert(0, "picture", points.index.get_level_values(0), allow_duplicates=True)
    return points


def to_csv(table: pd.DataFrame) -> bytes:
    """At full precision, after the byte-order mark by which Excel knows UTF-8.

    Text that a spreadsheet would run as a formula gets an apostrophe.
    """
    safe = table.rename(columns=_as_text)
    for k, dtype in enumerate(safe.dtypes):
        if dtype.kind not in "biuf":
            safe.isetitem(k, safe.iloc[:, k].map(_as_text).to_numpy())
    return safe.to_csv(index=False, lineterminator="\n").encode("utf-8-sig")


def _as_text(cell: Any) -> Any:
    risky = isinstance(cell, str) and cell.lstrip().startswith(_STARTS_A_FORMULA)
    return f"'{cell}" if risky else cell
