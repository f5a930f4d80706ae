"""Clusters of rows, and the clustered heat map."""
