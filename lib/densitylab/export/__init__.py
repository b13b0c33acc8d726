"""What leaves a view: figures for print, numbers, captions, and the code that makes them again."""

from densitylab.export.saving import save

__all__ = ["save"]
