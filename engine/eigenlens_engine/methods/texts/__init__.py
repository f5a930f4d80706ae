"""How classes of texts differ."""
