"""The choices of the maps of distances, and of the tests that are made on a map."""

from dataclasses import dataclass
from typing import Annotated, Literal

from msgspec import Meta

from eigenlens_engine.core.options import FIT_COLUMN
from eigenlens_engine.settings.clusters import Distance
from eigenlens_engine.settings.pca import Scale

MapMethod = Literal["pcoa", "nmds", "tsne"]
MAP_METHODS: dict[MapMethod, str] = {"pcoa": "PCoA", "nmds": "NMDS", "tsne": "t-SNE"}

_TEST = Meta(title="Test", description="the column to test by PERMANOVA", extra=FIT_COLUMN)
_ARROWS = Meta(title="Annotations as arrows", description="fit the annotations to the map, with permutation p-values")
_RANDOM = {"when": ("method", "nmds", "tsne")}
_AUTO = {"auto": "As suits the data"}


@dataclass(frozen=True)
class AssociationSettings:
    test: Annotated[str | None, _TEST] = ""  # None follows the target, and "" is no test
    arrows: Annotated[bool, _ARROWS] = False
    permutations: Annotated[
        int, Meta(ge=19, le=99_999, title="Permutations", description="how many shuffles a p-value rests on")
    ] = 999


@dataclass(frozen=True)
class MapSettings(AssociationSettings):
    test: Annotated[str | None, _TEST] = None
    arrows: Annotated[bool, _ARROWS] = True
    method: MapMethod = "pcoa"
    components: int = 2
    distance: Annotated[
        Literal["auto", Distance],
        Meta(
            title="Distance",
            description="between two rows; left to itself, Bray–Curtis for counts with many zeros, or else Euclidean",
            extra={"labels": {**_AUTO, "bray": "Bray–Curtis"}},
        ),
    ] = "auto"
    scale: Annotated[
        Literal["auto", Scale],
        Meta(
            title="Scaling",
            description="of each feature, for Euclidean and correlation distance; left to itself, none for amounts",
            extra={
                "labels": {**_AUTO, "standard": "Standardise"},
                "when": ("distance", "auto", "euclidean", "correlation"),
            },
        ),
    ] = "auto"
    perplexity: Annotated[
        int,
        Meta(
            ge=2,
            le=100,
            title="Perplexity",
            description="roughly how many neighbours each row holds on to in t-SNE",
            extra={"when": ("method", "tsne")},
        ),
    ] = 30
    seed: Annotated[
        int, Meta(ge=0, title="Seed", description="for the random starts of NMDS and t-SNE", extra=_RANDOM)
    ] = 0
    x: int = 1  # the axes that are drawn, from 1
    y: int = 2
    view: Literal["shepard", "eigenvalues", "test", "spread", "annotations"] = "shepard"
