"""Fitted models that are saved, and applied to new data without the data that they were fitted on."""
