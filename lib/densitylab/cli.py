"""The `densitylab` command."""

import argparse
import sys
from collections.abc import Sequence

from densitylab.errors import InputError, whole_number


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="densitylab", description="Serve the dashboard.")
    parser.add_argument("--port", type=int, help="by default, the first free one from 8501")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument(
        "--address",
        default="127.0.0.1",
        help="where to listen: by default this computer alone; 0.0.0.0 admits your whole network",
    )
    options = parser.parse_args(arguments)
    try:
        port = None if options.port is None else whole_number("--port", options.port, 1, 65535)
        from densitylab.ui.server import serve  # Streamlit is slow to import

        serve(options.address, port, open_browser=not options.no_browser)
    except InputError as error:
        sys.exit(f"densitylab: {error}")
