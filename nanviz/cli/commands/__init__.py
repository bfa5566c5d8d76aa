"""A file for each command or close family. `run_NAME` returns the exit status."""
