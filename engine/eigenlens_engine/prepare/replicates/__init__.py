"""Replicates: rows that are not independent, found in a column, in the names or in the values."""
