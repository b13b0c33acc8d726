"""The views of Deo and Randrianarisoa's confidence sets."""
