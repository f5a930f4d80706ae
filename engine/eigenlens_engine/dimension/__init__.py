"""The curse of dimensionality, and how many dimensions data really has."""
