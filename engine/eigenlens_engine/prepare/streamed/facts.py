"""What `inspect` says of each column, counted over all rows of a streamed table."""

from eigenlens_engine.core.arrays import Ints
from eigenlens_engine.core.dataset import Dataset
from eigenlens_engine.prepare.facts import ColumnFacts
from eigenlens_engine.prepare.stages import full_table
from eigenlens_engine.prepare.streamed.census import Profile
from eigenlens_engine.prepare.streamed.rows import stream_of, sum_over_table
from eigenlens_engine.stages import Run, stage


@stage
def whole_facts(run: Run) -> list[ColumnFacts]:
    profile, n_labelled = sum_over_table(run, _count, "Counting all rows")
    facts = []
    for column in full_table(run).columns:
        n_present = int((profile.present if column.kind == "number" else n_labelled)[column.slot])
        mean = float(profile.mean[column.slot]) if column.kind == "number" and n_present else None
        n_missing = stream_of(run).n_rows - n_present
        facts.append(ColumnFacts(column.name, column.role, column.kind, column.unit, n_missing, mean))
    return facts


def _count(data: Dataset) -> tuple[Profile, Ints]:
    return Profile.of(data.numbers), (data.codes >= 0).sum(axis=0)
