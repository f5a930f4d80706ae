"""Predicting a class or an amount."""
