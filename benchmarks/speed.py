"""Time the whole product. Prints the tables of docs/performance.md.

Run, on an idle machine: python benchmarks/speed.py [estimators] [library] [pages] [dragging] [load]
"""

import sys
from importlib import import_module

from threadpoolctl import threadpool_limits

PARTS = ("estimators", "library", "pages", "dragging", "load")

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(PARTS):
        sys.exit(f"Choose among {', '.join(PARTS)}, not {', '.join(sorted(unknown))}.")
    for part in sys.argv[1:] or PARTS:
        module = import_module(part)
        with threadpool_limits(1, user_api="blas"):  # as the dashboard does, and for the peers too
            module.main()
