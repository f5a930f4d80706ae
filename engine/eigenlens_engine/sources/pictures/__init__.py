"""Pictures as a source."""
