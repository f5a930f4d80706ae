"""The Samples page: the sheets, the groups that the user makes, and the classes."""
