"""Putting plots together as the panels of a figure."""
