"""Where the dashboard's own files are: app.py, pages/, assets/ and .streamlit/."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_CLONE = _PACKAGE.parents[1]

# A wheel carries a copy of them inside the package. A clone has the originals two folders up.
APP_ROOT = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _CLONE
ASSETS = APP_ROOT / "assets"
