"""The Dimensionality tab."""

PAGES = ()
