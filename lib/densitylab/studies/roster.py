"""`Roster`: the rivals of a view, which can be written into a link, a caption and a snippet."""

import csv
import io
from collections.abc import Iterator, Mapping

from densitylab.errors import InputError
from densitylab.studies.offered import LoadedRival, load_rival, offered_rivals
from densitylab.studies.rivals import Rival, checked_rivals


class Roster(Mapping[str, Rival]):
    """Rivals by name. As text it is their names, and its repr is the code that gives them again.

    It is made in Python from functions, or from where they are written, as in "mine.py:estimator".
    """

    def __init__(self, rivals: object) -> None:
        if isinstance(rivals, Mapping):
            rivals = {k: load_rival(x) if isinstance(x, str) else x for k, x in rivals.items()}
        self._rivals = checked_rivals(rivals)

    @classmethod
    def named(cls, text: str) -> Roster:
        """Those of the offered rivals that a link names. Nothing is loaded."""
        offered = offered_rivals()
        names = next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True))
        for name in names:
            if name not in offered:
                raise InputError(
                    f"rivals names {name!r}, which was not supplied: a link holds no code. Add "
                    "--rival NAME=FILE.py:FUNCTION to the densitylab command, or in Python give "
                    "rivals={name: function}."
                )
        return cls({name: offered[name] for name in names})

    def __getitem__(self, name: str) -> Rival:
        return self._rivals[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._rivals)

    def __len__(self) -> int:
        return len(self._rivals)

    def __hash__(self) -> int:
        return hash(frozenset(self))

    def __str__(self) -> str:
        csv.writer(line := io.StringIO(), lineterminator="").writerow(self)
        return line.getvalue()

    def __repr__(self) -> str:
        return "{" + ", ".join(f"{name!r}: {_code(rival)}" for name, rival in self.items()) + "}"

    def options(self) -> list[str]:
        """For a command line. A function from Python has a blank for the user to fill in."""
        return [
            f"--rival={name}={x.source if isinstance(x, LoadedRival) else 'FILE.py:' + _code(x)}"
            for name, x in self.items()
        ]


def _code(rival: Rival) -> str:
    """A function with no name of its own gets one that the reader must define."""
    if isinstance(rival, LoadedRival):
        return repr(rival.source)
    name = str(getattr(rival, "__name__", ""))
    return name if name.isidentifier() else "your_estimator"
