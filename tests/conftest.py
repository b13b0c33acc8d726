import gc
import os
import sys

import pytest
from hypothesis import settings

# There is a worker on each core already, so more threads would only spin. Servers inherit this.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile("quick", max_examples=25, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


def pytest_collection_finish():
    gc.freeze()  # What is imported stays, so no collection need look through it again.


@pytest.fixture
def forgetting_rivals(tmp_path, monkeypatch):
    """Work in an empty folder. Rivals that are offered there, and their path, end with the test."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr("densitylab.studies.offered._offered", {})
