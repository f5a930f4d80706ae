"""The choices of the dimensionality pages."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from msgspec import Meta

Metric = Literal["euclidean", "manhattan", "chebyshev", "cosine"]
Period = Literal["second", "minute", "hour", "day", "year"]
Scaling = Literal["standard", "none"]

MOST_DIMENSIONS = 1000
MOST_POINTS = 100_000
MOST_BINS = 100


@dataclass(frozen=True)
class SpaceSettings:
    samples: int = 100
    bins: int = 10  # along each axis
    dimensions: int = 2
    coverage: float = 0.95
    histograms: Literal["uniform", "data"] = "uniform"
    x: str | None = None  # the features of the data's histograms; None takes the first ones
    y: str | None = None


@dataclass(frozen=True)
class DistanceSettings:
    samples: int = 200
    metric: Metric = "euclidean"


@dataclass(frozen=True)
class Rate:
    amount: float
    unit: str
    per: Period


@dataclass(frozen=True)
class BudgetSettings:
    """The defaults are the IceCube preset."""

    rate: Rate = Rate(1.0, "TB", "day")
    link: Rate = Rate(100.0, "GB", "day")
    storage: float = 400.0
    storage_unit: str = "TB"
    recording_days: float = 365.0
    sending_days: float = 30.0


@dataclass(frozen=True)
class DimensionSettings:
    seed: Annotated[int, Meta(title="Seed", description="for sampling large tables")] = 0
    scale: Annotated[Scaling, Meta(title="Scaling", description="whether each feature gets unit variance")] = "standard"
    neighbours: Annotated[
        int, Meta(ge=1, title="Neighbours to follow", description="how many nearest rows to follow into the components")
    ] = 10
    space: SpaceSettings = field(default_factory=SpaceSettings)
    distances: DistanceSettings = field(default_factory=DistanceSettings)
    budget: BudgetSettings = field(default_factory=BudgetSettings)
