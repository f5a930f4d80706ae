"""The curse of dimensionality, and how many dimensions the data has."""
