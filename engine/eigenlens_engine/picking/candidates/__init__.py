"""What is chosen from, and for what."""
