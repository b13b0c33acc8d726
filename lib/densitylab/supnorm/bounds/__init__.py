"""Both sides of each checkable statement of Maillard (2022). See docs/bounds.md."""
