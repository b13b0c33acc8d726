"""Pictures that are drawn only when they are asked for."""

from collections.abc import Callable, Iterator, Mapping

from densitylab.views.base import Picture

Deferrable = Mapping[str, Picture | Callable[[], Picture]]


class DeferredPictures(Mapping[str, Picture]):
    """Pictures by name. One that is slow, or seldom shown, is given as a function."""

    def __init__(self, pictures: Deferrable) -> None:
        self._pictures = dict(pictures)

    def __getitem__(self, name: str) -> Picture:
        picture = self._pictures[name]
        if not isinstance(picture, Picture):
            picture = self._pictures[name] = picture()
        return picture

    def __contains__(self, name: object) -> bool:
        return name in self._pictures

    def __iter__(self) -> Iterator[str]:
        return iter(self._pictures)

    def __len__(self) -> int:
        return len(self._pictures)
