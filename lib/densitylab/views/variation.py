"""Views that can show another setting, or earlier samples, beside the present one."""

from abc import abstractmethod
from dataclasses import dataclass

from densitylab.views.base import Picture, Result, View


@dataclass(frozen=True, kw_only=True)
class Comparable(View[Result]):
    """It defines `own_figures` in place of `figures`."""

    @abstractmethod
    def own_figures(self, result: Result) -> dict[str, Picture]:
        """The pictures of the present setting alone."""

    def figures(self, result: Result) -> dict[str, Picture]:
        return self.own_figures(result)
