"""The Eigenfaces tab."""

PAGES = ()
