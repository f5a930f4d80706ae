"""The tables and facts of the clusters."""

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.tables import ResultTable, row_columns
from eigenlens_engine.methods.clusters import heat, stages
from eigenlens_engine.methods.clusters.partition import group_means
from eigenlens_engine.prepare.chosen import chosen_features
from eigenlens_engine.prepare.replicates.stages import kept_together
from eigenlens_engine.prepare.stages import full_table
from eigenlens_engine.sources.derived.columns import free_name
from eigenlens_engine.sources.sheets.edits import labelling
from eigenlens_engine.stages import Run


def labels_table(run: Run) -> ResultTable:
    data = stages.space(run).data
    name = "new cluster" if "cluster" in data.by_name else "cluster"
    columns = [*row_columns(data), (name, stages.clusters(run).codes + 1), ("silhouette", stages.silhouettes(run))]
    return ResultTable("Cluster labels", columns)


def _verdict(overlap: float, size: int) -> str:
    """Hennig's rules of thumb."""
    if np.isnan(overlap) or size < 3:
        return "" if np.isnan(overlap) else "stray rows"
    return "stable" if overlap >= 0.75 else "doubtful" if overlap > 0.5 else "dissolves"


def _cluster_silhouettes(run: Run) -> Floats:
    found, widths = stages.clusters(run), stages.silhouettes(run)
    codes = np.where(np.isnan(widths), -1, found.codes)
    means = group_means(widths, codes, len(found.labels))
    return np.where(np.isin(np.arange(len(means)), codes), means, np.nan)


def summary_table(run: Run) -> ResultTable:
    sizes, overlaps = np.bincount(stages.clusters(run).codes), stages.stability(run)
    return ResultTable(
        "Clusters",
        [
            ("cluster", np.arange(len(sizes)) + 1),
            ("samples", sizes),
            ("silhouette", _cluster_silhouettes(run)),
            ("stability", overlaps),
            ("verdict", list(map(_verdict, overlaps, sizes))),
        ],
    )


def members(run: Run) -> list[Ints]:
    """The row ids of each cluster."""
    found = stages.clusters(run)
    return [stages.space(run).data.row_ids[found.codes == code] for code in range(len(found.labels))]


def saving_clusters(run: Run) -> dict[str, object]:
    """The changes to the recipe that keep the clusters as a new column."""
    labels = {f"cluster {number}": row_ids for number, row_ids in enumerate(members(run), 1)}
    return labelling(run, free_name("cluster", full_table(run).by_name), labels, from_values=True)


def markers_table(run: Run, each: int = 10) -> ResultTable | None:
    """With no p-values: the clusters were made to differ."""
    if len(stages.clusters(run).labels) == 1:
        return None
    inside, outside, effects = stages.cluster_contrasts(run)
    best, features = np.argsort(-abs(effects), axis=1, kind="stable")[:, :each], chosen_features(run).features
    codes, places = np.repeat(np.arange(len(best)), best.shape[1]), best.ravel()
    return ResultTable(
        "Cluster markers",
        [
            ("cluster", codes + 1),
            ("feature", [features[place] for place in places]),
            ("difference (SD)", effects[codes, places]),
            ("mean", inside[codes, places]),
            ("others' mean", outside[codes, places]),
        ],
    )


def crossing_table(run: Run) -> ResultTable | None:
    if not (found := stages.crossing(run)):
        return None
    counts = zip(found.classes.labels, found.counts.T, strict=True)
    return ResultTable("Clusters by class", [("cluster", np.arange(len(found.counts)) + 1), *counts])


def heat_table(run: Run) -> ResultTable:
    """As drawn: scaled, and in order."""
    block, rows, places = heat.shown(run), heat.sample_ordering(run).order, heat.feature_ordering(run).order
    values = heat.cells(run)[np.ix_(rows, places)]
    names = [block.features[place] for place in places]
    # A sheet has room for many more rows than columns.
    if len(rows) > len(places):
        return ResultTable("Heat map", [*row_columns(block.data.take(rows)), *zip(names, values.T, strict=True)])
    samples = map(block.data.row_name, rows.tolist())
    return ResultTable("Heat map", [("feature", names), *zip(samples, values, strict=True)])


def facts(run: Run) -> dict[str, object]:
    found, suggested, crossed = stages.clusters(run), stages.suggestion(run), stages.crossing(run)
    return {
        "n_samples": len(found.codes),
        "k": len(found.labels),
        "labels": found.codes + 1,
        "heights": stages.dendrogram(run).heights if stages.is_tree(run) else [],
        "silhouette": stages.mean_silhouette(run),
        "suggested_k": suggested.k,
        "p": suggested.evidence.p if suggested.evidence else None,
        "stability": stages.stability(run),
        "adjusted_rand": crossed.rand if crossed else None,
        "group": kept_together(run),
    }
