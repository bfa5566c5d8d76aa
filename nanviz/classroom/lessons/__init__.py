"""Markdown lessons: reading one, playing it, and testing what it claims."""
