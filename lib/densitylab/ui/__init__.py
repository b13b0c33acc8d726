"""The Streamlit side of the dashboard. Nothing else in the package imports Streamlit."""
