"""Columns computed from other columns."""
