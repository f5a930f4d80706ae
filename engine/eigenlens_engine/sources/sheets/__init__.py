"""Sample sheets, names of features, and the groups that the user makes."""
