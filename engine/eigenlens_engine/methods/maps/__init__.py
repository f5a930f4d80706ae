"""Maps of the distances between rows: PCoA, NMDS and t-SNE."""
