"""Reasons about all the words of an engine at once. `../check.py` gives the verdict."""
