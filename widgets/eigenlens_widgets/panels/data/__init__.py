"""The Data tab."""

PAGES = ()
