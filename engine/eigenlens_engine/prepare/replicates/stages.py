"""What a score, and the health check, have to say about replicates."""

from dataclasses import dataclass, replace

import numpy as np

from eigenlens_engine.core.arrays import Ints
from eigenlens_engine.core.dataset import Dataset, Together
from eigenlens_engine.core.notices import Fix, Notice, counted
from eigenlens_engine.prepare.replicates.closeness import close_sets
from eigenlens_engine.prepare.replicates.columns import are_classes
from eigenlens_engine.prepare.replicates.keeping import can_compare, detected, keeping, with_selection_group
from eigenlens_engine.prepare.stages import full_table, table
from eigenlens_engine.settings.replicates import Replicates
from eigenlens_engine.stages import Run, stage

_SCREENED_ROWS = 2000
_OPTIMISTIC = "so scores and tests that take them as independent are optimistic"


@dataclass(frozen=True, eq=False)
class Replication:
    notice: Notice
    row_ids: Ints  # the rows that have a replicate


def kept_together(run: Run) -> str | None:
    """The column whose rows are kept together. Whatever validates calls this, for the notice of its headline."""
    if found := replication(run):
        run.note(found.notice)
    together = table(run).together
    return together.name if together else None


@stage
def replication(run: Run) -> Replication | None:
    """The replicates among the rows that take part, whether they are kept together or not."""
    data = table(run)
    if data.together:
        return _kept(data, data.together)
    if together := with_selection_group(run, data).together:
        return _kept(data, together, " in feature selection only")
    if run.read(lambda recipe: recipe.replicates.by != "auto") and (together := detected(run, full_table(run))):
        codes = replace(data, together=together).group_codes()
        text = f"Replicates ({_basis(together)}) are not kept together, {_OPTIMISTIC}."
        return _warning("replicates-split", text, keeping("Keep them together", Replicates()), data, codes)
    return _look_alikes(run, data)


def _basis(together: Together) -> str:
    if together.by_row_id:
        return f"by {together.name}"
    return f"by the names in “{together.name}”" if together.mark else f"by “{together.name}”"


def _kept(data: Dataset, together: Together, where: str = "") -> Replication | None:
    codes = replace(data, together=together).group_codes()
    assert codes is not None
    size = f"{counted(data.n_samples, data.row_noun)} in {counted(int(codes.max()) + 1, 'group')}"
    text = f"Replicates are kept together{where}: {size}, {_basis(together)}."
    return _replication(Notice("replicates-kept", text, rank="headline"), data, codes)


def _look_alikes(run: Run, data: Dataset) -> Replication | None:
    if run.read(lambda recipe: recipe.source and recipe.source.kind) != "table":
        return None
    # Neighbours in the file, rather than a spread of rows, which would part the replicates.
    screened = data.take(np.arange(min(data.n_samples, _SCREENED_ROWS)))
    codes = close_sets(screened, run.progress)
    if codes is None or are_classes(screened, codes):
        return None
    sizes = np.bincount(codes)
    among = "" if screened.n_samples == data.n_samples else f" of the first {screened.n_samples:,}"
    text = (
        f"{counted(int(sizes[sizes > 1].sum()), 'row')}{among} look like replicates, in "
        f"{counted(int(np.sum(sizes > 1)), 'set')} of nearly equal values. If they are, scores and tests are optimistic"
    )
    if name := _column_of(screened, codes):
        fix: Fix | None = keeping(f"Keep together by {name}", Replicates("column", name))
    else:
        fix = keeping("Keep them together", Replicates("values")) if can_compare(full_table(run)) else None
    advice = "name the subject in a column and keep it together" if fix is None else "keep them together"
    flag = "--group" if name or fix is None else "--group-by-values"
    return _warning("replicates-likely", f"{text}: {advice} ({flag}).", fix, screened, codes)


def _column_of(data: Dataset, codes: Ints) -> str | None:
    """A column of labels that makes nearly the same sets."""
    n_sets = codes.max() + 1
    for column in data.columns:
        if column.role != "target" and (column.role != "feature" or column.kind != "number"):
            own = data.groups(column).codes.astype(np.int64) + 1
            n_own, n_both = len(np.unique(own)), len(np.unique(own * n_sets + codes))
            if n_both <= 1.1 * n_sets and n_own >= 0.7 * n_sets and own.all():
                return column.name
    return None


def _warning(code: str, text: str, fix: Fix | None, data: Dataset, codes: Ints | None) -> Replication | None:
    assert codes is not None
    return _replication(Notice(code, text, "warning", fix, "headline"), data, codes)


def _replication(notice: Notice, data: Dataset, codes: Ints) -> Replication | None:
    row_ids = data.row_ids[np.bincount(codes)[codes] > 1]
    return Replication(notice, row_ids) if len(row_ids) else None
