"""Our margins, which assume only independent rows. See docs/margins.md."""

from densitylab.margins.bands import Band, band

__all__ = ["Band", "band"]
