"""Searches that judge subsets by a model."""
