"""Table files as a source."""
