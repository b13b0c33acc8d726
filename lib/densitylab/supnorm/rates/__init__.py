"""The sup-norm error over many decades of n, beside Theorems 5 and 6. See docs/rates.md."""
