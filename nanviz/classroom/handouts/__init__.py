"""Transcripts, lessons and exercises, laid out for paper."""
