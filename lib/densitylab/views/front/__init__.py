"""The front page's view: the idea of each paper in one picture."""

from densitylab.views.front.view import Front

__all__ = ["Front"]
