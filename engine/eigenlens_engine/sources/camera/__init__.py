"""A telescope camera's events as a source."""
