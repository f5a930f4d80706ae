"""Features from texts."""
