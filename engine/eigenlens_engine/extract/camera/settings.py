"""How camera events become features."""

from dataclasses import dataclass


@dataclass(frozen=True)
class CameraSettings:
    seed: int = 0
