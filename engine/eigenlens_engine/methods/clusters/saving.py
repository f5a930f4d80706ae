"""The clusters as a column of the table."""

from dataclasses import replace
from typing import cast

from eigenlens_engine.methods.clusters.stages import clusters, space
from eigenlens_engine.prepare.stages import full_table
from eigenlens_engine.settings.naming import GroupColumn
from eigenlens_engine.sources.derived.columns import free_name
from eigenlens_engine.sources.sheets.edits import labelling
from eigenlens_engine.stages import Run


def saving_clusters(run: Run) -> dict[str, object]:
    """The changes to the recipe. The column remembers where it came from, so that tests of it are called circular."""
    found, row_ids = clusters(run), space(run).data.row_ids
    name = free_name("cluster", full_table(run).by_name)
    members = {f"cluster {label}": row_ids[found.codes == code] for code, label in enumerate(found.labels)}
    changes = labelling(run, name, members)
    groups = cast(tuple[GroupColumn, ...], changes["study.groups"])
    return changes | {
        "study.groups": tuple(replace(one, from_values=True) if one.name == name else one for one in groups)
    }
