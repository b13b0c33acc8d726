"""The views of Maillard's estimator."""
