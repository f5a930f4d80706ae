"""From a source to its rows."""
