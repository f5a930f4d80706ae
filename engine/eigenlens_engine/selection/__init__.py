"""Choosing features, and scoring the choice honestly."""
