"""Checks for the faults of a table that would mislead an analysis."""
