import socket

import pytest

from densitylab.cli import main


def test_a_port_out_of_range_is_refused():
    with pytest.raises(SystemExit, match="--port must be a whole number from 1 to 65,535"):
        main(["--port", "70000"])


def test_a_port_in_use_is_refused():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(SystemExit, match="--port"):
        main(["--port", str(taken.getsockname()[1])])
