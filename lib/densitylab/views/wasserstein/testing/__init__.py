"""The `testing` view: why the window of adaptation ends."""

from densitylab.views.wasserstein.testing.view import Testing

__all__ = ["Testing"]
