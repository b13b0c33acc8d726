"""Test densities whose truth is known."""
