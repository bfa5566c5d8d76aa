"""Checks a heap that someone else made, and judges a collection of it."""
