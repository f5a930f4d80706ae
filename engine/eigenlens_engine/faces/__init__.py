"""Eigenfaces: reconstructing and recognising aligned images."""
