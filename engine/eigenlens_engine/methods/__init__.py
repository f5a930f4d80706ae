"""The analyses, one folder each. None imports another."""
