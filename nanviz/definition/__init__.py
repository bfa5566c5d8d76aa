"""What an engine is: its layout, its number rules and its blocks."""
