"""Features from Cherenkov camera events."""
