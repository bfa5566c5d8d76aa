"""Lessons, exercises and handouts."""

COURSE = ("doubles", "nan-space", "boxing", "pointers", "overflow", "engines", "pitfalls")
