"""Sup-norm density estimation and adaptive Wasserstein confidence sets."""
