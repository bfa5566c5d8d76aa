"""The map of all the words of an engine. `page.py` puts it together."""
