"""The views: validated settings that run to a result, and its figures, table and summary."""
