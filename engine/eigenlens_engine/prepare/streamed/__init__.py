"""Sums over all rows of a streamed table."""
