"""Texts as a source."""
