"""The data itself, and its preparation."""
