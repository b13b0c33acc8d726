"""A picture's points as a table, and any table as CSV."""

from typing import Any

import pandas as pd

from densitylab.views.points import picture_table

__all__ = ["picture_table", "to_csv"]

_STARTS_A_FORMULA = ("=", "+", "-", "@")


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
