"""The rows that were excluded by hand, described by what they have in common."""

from collections.abc import Sequence

import numpy as np

from eigenlens_engine.core.arrays import Bools
from eigenlens_engine.core.dataset import Column, Dataset
from eigenlens_engine.core.notices import joined

_MOST_LABELS, _MOST_NAMED = 4, 12
_FEW = 2  # rows share some label by chance


def described(data: Dataset, row_ids: Sequence[int]) -> str:
    """Such as 'all those with “QC” or “Blank” in “Type”'. Empty if nothing can be said. `data` has every row."""
    is_out = np.isin(data.row_ids, row_ids)
    own = [column for column in data.columns if column.is_categorical and column.role != "id"]
    columns = sorted(own, key=lambda column: column.role != "target")
    counts = {column.name: found for column in columns if (found := _counts(data, column, is_out))}
    for name, found in counts.items():
        if all(out == whole for out, whole in found.values()) and is_out.sum() > len(found):
            return f"all those with {' or '.join(f'“{label}”' for label in found)} in “{name}”"
    parts = []
    if data.identifier and is_out.sum() <= _MOST_NAMED:
        parts.append(joined([f"“{data.row_name(row)}”" for row in np.flatnonzero(is_out).tolist()]))
    shared = [name for name, found in counts.items() if len(found) == 1 and is_out.sum() > _FEW]
    # How the classes lost samples matters to a reader even where they share none.
    for name in [*shared, *(name for name in counts if data.column(name).role == "target")][:1]:
        shares = [f"{out:,} of the {whole:,} with “{label}”" for label, (out, whole) in counts[name].items()]
        parts.append(f"{joined(shares)} in “{name}”")
    return "; ".join(parts)


def _counts(data: Dataset, column: Column, is_out: Bools) -> dict[str, tuple[int, int]]:
    """For each label of the excluded rows, how many of them have it and how many of all rows. Empty if they vary."""
    groups = data.groups(column)
    codes, n_out = np.unique(groups.codes[is_out], return_counts=True)
    if not 0 < len(codes) <= _MOST_LABELS or codes[0] < 0 or len(groups.labels) < 2:
        return {}
    pairs = zip(codes, n_out, strict=True)
    return {groups.labels[code]: (int(out), int((groups.codes == code).sum())) for code, out in pairs}
