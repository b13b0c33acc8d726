"""Guided lessons: what one is made of, and the files that hold them."""
