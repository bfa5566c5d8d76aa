"""Writes a site: it gathers the runtime, the Python packages and the teacher's files."""
