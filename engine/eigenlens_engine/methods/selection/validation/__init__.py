"""How well a selection does on rows that it has not seen."""
