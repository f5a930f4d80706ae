"""The choices of clustering and of the heat map."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from msgspec import Meta

from eigenlens_engine.core.options import NAMES_COLUMN
from eigenlens_engine.settings.pca import Scale

Linkage = Literal["ward", "average", "complete"]
Clustering = Literal["ward", "average", "complete", "kmeans"]
Distance = Literal["euclidean", "correlation", "bray", "jaccard", "aitchison"]

MOST_CLUSTERS = 100
_SCALING = {"labels": {"standard": "Standardise"}, "when": ("distance", "euclidean", "correlation")}


@dataclass(frozen=True)
class HeatMapSettings:
    features: Literal["variable", "all", "selected", "classes", "clusters"] = "variable"
    count: int = 30  # of the most variable, or of those that mark the classes or clusters
    scale: Literal["standard", "centre", "none"] = "standard"  # of each feature
    sample_order: Literal["tree", "clusters", "classes", "table"] = "tree"
    feature_order: Literal["tree", "table"] = "tree"
    linkage: Linkage = "ward"
    distance: Literal["euclidean", "correlation"] = "euclidean"
    bars: Annotated[tuple[str, ...], NAMES_COLUMN] = ()  # beside the target and the clusters


@dataclass(frozen=True)
class ClusterSettings:
    method: Annotated[
        Clustering, Meta(title="Method", description="a linkage, or k-means", extra={"labels": {"kmeans": "k-means"}})
    ] = "ward"
    k: Annotated[
        int | None, Meta(title="Clusters", description="how many clusters to make (default: as many as the test finds)")
    ] = None
    distance: Annotated[
        Distance, Meta(title="Distance", description="between two rows", extra={"labels": {"bray": "Bray–Curtis"}})
    ] = "euclidean"
    scale: Annotated[
        Scale,
        Meta(title="Scaling", description="of each feature, for Euclidean and correlation distance", extra=_SCALING),
    ] = "standard"
    components: Annotated[
        int,
        Meta(
            ge=0,
            title="Components",
            description="cluster on so many principal components; 0 is the features",
            extra={"least": "None: the features"},
        ),
    ] = 0
    seed: Annotated[int, Meta(ge=0, title="Seed", description="for k-means, the test and the resampling")] = 0
    classes: Annotated[str | None, NAMES_COLUMN] = None  # what the clusters are crossed with; None follows the target
    view: Literal["markers", "classes", "silhouettes", "test"] = "markers"
    heat_map: HeatMapSettings = field(default_factory=HeatMapSettings)
