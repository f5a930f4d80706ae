"""How a dataset is prepared for the methods."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Preparation:
    missing: Literal["mean"] = "mean"
