"""How texts become features."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TextSettings:
    lower_case: bool = True
