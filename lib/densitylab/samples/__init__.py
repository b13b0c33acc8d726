"""Turning the numbers that users bring into a sample that an estimator can work on."""
