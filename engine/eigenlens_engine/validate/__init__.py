"""Folds, groups and the scoring of predictions on rows that were held out."""
