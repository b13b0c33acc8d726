"""Our margins, which assume only independent rows. See docs/margins.md."""
