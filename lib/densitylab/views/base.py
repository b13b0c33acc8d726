"""What every view is and gives."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from html import escape
from typing import ClassVar, Literal, NamedTuple

import pandas as pd
import plotly.graph_objects as go

from densitylab.errors import one_of
from densitylab.montecarlo import Stage
from densitylab.samples.table import Table
from densitylab.views.drawing import on_white
from densitylab.views.settings import SHARED, Setting, Unset


class Handle(NamedTuple):
    """A grip on a figure, which a page lets people drag, or move with the arrow keys."""

    label: str
    """What it moves, such as "the point (r, s)". A page says so after the caption."""
    at: tuple[float, float]
    """Its place, in the units of the figure's first two axes."""
    across: str = ""
    """The setting that a sideways move changes, if any. It must be one number."""
    upward: str = ""
    origin: tuple[float, float] = (0, 0)
    """The place at which those settings are 0."""
    also: Mapping[str, object] = {}
    """Other settings, which take these values as soon as it moves."""


class Picture(NamedTuple):
    """A figure with its words, which are plain text."""

    title: str
    figure: go.Figure
    caption: str
    """How to read the figure. It is printed too, so it speaks of no control or other picture."""
    hint: str = ""
    """What follows the caption on a page alone: what to try, or where to look next."""
    points: pd.DataFrame | None = None
    """The figure's table, if its marks are not drawn at their own values."""
    handle: Handle | None = None
    wide: bool = False
    """It has a pinned panel beside its own, and needs a whole row of a page."""


class Standing(NamedTuple):
    """How far one of a view's numbers can be trusted. Departures from a paper are said here."""

    quantity: str
    kind: Literal["exact", "numerical", "Monte Carlo", "calibrated", "rate only"]
    detail: str


@dataclass(frozen=True, kw_only=True)
class View[Result](ABC):
    """Flat, validated settings. `run` computes a result, and the other methods only present it."""

    address: ClassVar[str]
    title: ClassVar[str]
    source: ClassVar[str]
    """The result of the paper that the view shows, explained in Markdown with LaTeX."""
    equation: ClassVar[str]
    """The formula behind the picture, in LaTeX."""
    meanings: ClassVar[Mapping[str, str]] = {}
    """Settings that follow the visitor under another meaning than their name has elsewhere."""
    moving: ClassVar[str] = ""
    """The slider that `motion=yes` asks to play, in a view that has that setting."""

    def __post_init__(self) -> None:
        for name, setting in self.settings().items():
            value = getattr(self, name)
            value = setting.default_in(self) if isinstance(value, Unset) else value
            object.__setattr__(self, name, setting.kind_in(self).check(name, value))

    @classmethod
    def settings(cls) -> dict[str, Setting]:
        return {field.name: field.metadata["setting"] for field in fields(cls)}

    @classmethod
    def only_its_own(cls, texts: Mapping[str, str]) -> dict[str, str]:
        """Refuse other names. A link may carry those that pages share, but typed ones may not."""
        return {one_of("A setting's key", name, cls.settings()): x for name, x in texts.items()}

    @classmethod
    def implied(cls, texts: Mapping[str, str]) -> dict[str, str]:
        """The choices without which these texts would have no effect. A stated choice wins."""
        return {}

    @classmethod
    def shared(cls) -> dict[str, str]:
        """The settings whose values follow the visitor from page to page, with their meanings."""
        names = (*SHARED, "formula")
        return {name: name for name in names if name in cls.settings()} | dict(cls.meanings)

    @property
    def own_file(self) -> Table | None:
        """The visitor's table, if the view reads one. Its results are then never shared."""
        return None

    def unused(self) -> set[str]:
        """The settings that have no effect, given the others."""
        return set()

    @abstractmethod
    def run(self) -> Result:
        """Do the computing. Results are cached and shared, so keep them small and immutable."""

    def stages(self) -> Iterator[Stage[Result]]:
        """Results as they improve, ending with that of `run`. A `Study` has several."""
        yield Stage(self.run(), 1.0)

    @abstractmethod
    def figures(self, result: Result) -> Mapping[str, Picture]:
        """The pictures by name, the main one first."""

    @abstractmethod
    def table(self, result: Result) -> pd.DataFrame:
        """The numbers behind the main pictures."""

    @abstractmethod
    def summary(self, result: Result) -> str:
        """One short paragraph of plain text that reads the picture, with this run's numbers."""

    @abstractmethod
    def standing(self, result: Result) -> list[Standing]: ...

    def typeset(self) -> str:
        """In LaTeX, what the view has made of any formulas that were typed. Call it after `run`."""
        return ""

    def notes(self, result: Result) -> list[str]:
        """Whose data these are, and what was done to them. These go wherever a picture goes."""
        return []

    def caveats(self, result: Result) -> list[str]:
        """What voids a guarantee. These go wherever a picture goes, and stand out on a page."""
        return []

    def _ipython_display_(self) -> None:
        """In a notebook: run, and show the words and pictures that the page would."""
        from IPython.display import display

        def say(*paragraphs: str, tag: str = "p") -> None:
            # The class keeps MathJax from reading a user's dollar signs as a formula.
            style = 'class="tex2jax_ignore mathjax_ignore"'
            html = "".join(f"<{tag} {style}>{escape(text)}</{tag}>" for text in paragraphs)
            display({"text/html": html, "text/plain": "\n".join(paragraphs)}, raw=True)

        result = self.run()
        say(self.title, tag="h3")
        say(self.summary(result), *self.caveats(result), *self.notes(result))
        for picture in self.figures(result).values():
            say(picture.title, tag="h4")
            display(on_white(picture.figure))
            say(picture.caption)
        say(*(f"{name} ({kind}): {detail}" for name, kind, detail in self.standing(result)))


class Study[Result](View[Result]):
    """A view that shows first results and then fills in. It defines `stages` in place of `run`."""

    @abstractmethod
    def stages(self) -> Iterator[Stage[Result]]: ...

    def run(self) -> Result:
        return deque(self.stages(), maxlen=1)[0].result


class Simulation[Result](Study[Result]):
    """A study of repeated samples. It runs at any size: only a page refuses a long one."""

    @abstractmethod
    def seconds(self) -> float:
        """Roughly how long `run` takes on one core."""
