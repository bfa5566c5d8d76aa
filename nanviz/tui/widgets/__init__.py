"""One file for each thing that the user sees."""
