"""Correspondence analysis, MCA, FAMD and factor analysis, which take the place of PCA on its pages."""
