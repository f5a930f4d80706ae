"""Whether two sets of rows follow the same distributions."""
