"""The `data` view: both estimates and a confidence set for a user's own table."""

from densitylab.views.data.view import Data

__all__ = ["Data"]
