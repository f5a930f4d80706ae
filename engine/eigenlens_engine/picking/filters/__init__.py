"""Ranking features without fitting a model."""
