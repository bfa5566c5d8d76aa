"""Marks a whole class at once, from the spreadsheet that a form tool exports."""
