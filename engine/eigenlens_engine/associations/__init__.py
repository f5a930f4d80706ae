"""Whether a column that took no part in a map goes with it. PCA and the maps of distances share this."""
