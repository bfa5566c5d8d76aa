"""What the map of an engine shows, apart from how it is drawn."""
