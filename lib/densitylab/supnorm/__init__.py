"""Density estimation in sup-norm by ℓ-estimators, after Maillard (2022)."""
