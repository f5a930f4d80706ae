"""Tables too large for memory: a sample for the pages, and exact sums over all rows for the linear methods."""
