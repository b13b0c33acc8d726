"""Adaptive confidence sets in Wasserstein distance, after Deo and Randrianarisoa."""
