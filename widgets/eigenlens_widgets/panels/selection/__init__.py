"""The Feature selection tab."""

PAGES = ()
