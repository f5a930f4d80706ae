"""The choices of eigenfaces."""

from dataclasses import dataclass


@dataclass(frozen=True)
class FaceSettings:
    n_components: int = 40
