"""The choices of PCA and of Fisher's discriminant."""

from dataclasses import dataclass
from typing import Literal

Scale = Literal["standard", "none", "pareto", "range"]


@dataclass(frozen=True)
class PcaSettings:
    scale: Scale = "standard"
    n_components: int | Literal["all"] | None = None  # None keeps as many as reach `variance_target`
    variance_target: float = 0.8
    features: tuple[str, ...] = ()  # a subset of the prepared features; empty means all of them


@dataclass(frozen=True)
class PcaView:
    """What the plots show. None of it changes a fit."""

    x: int = 1  # components count from 1
    y: int = 2
    colour: str | None = None  # a column; None follows the target, and "" is one colour for all


@dataclass(frozen=True)
class LdaSettings:
    folds: int = 5
