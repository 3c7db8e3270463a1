"""Regenerate the notebooks, the data and the book."""
