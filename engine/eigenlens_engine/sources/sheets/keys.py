"""Finding the column of a sheet that holds the ids, and what it matches in the data."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from operator import itemgetter

import numpy as np

from eigenlens_engine.core.dataset import Column, Dataset
from eigenlens_engine.sources.sheets.spellings import matched

_PROBED_NAMES = 2000
_MOST_TRIED = 8  # columns on each side
_COUNTER = re.compile(r"idx|index|#|no\.?|nr\.?|n|row( ?(no\.?|number))?|order|unnamed: ?0|column \d+|x|\.\.\.1", re.I)
_ID = re.compile(r"(?i:.*(sample|name|file|site|subject|patient|plot|feature|gene|probe).*|(.*[ _.#])?id)|.*[a-z]I[Dd]")


@dataclass(frozen=True, eq=False)
class Link:
    table: Dataset  # the sheet
    key: Column
    own: str  # the data's column; "" for the names of its features
    share: float  # of the data's names that have a row


def texts_of(data: Dataset, column: Column) -> list[str]:
    groups = data.groups(column)
    texts: list[str] = np.array([*groups.labels, ""], dtype=object)[groups.codes].tolist()
    return texts


def row_link(data: Dataset, table: Dataset, key: str | None = None, own: str = "") -> Link | None:
    """The sheet may also have a row for each subject, of which the data has several."""
    shared = {name.casefold() for name in table.by_name}
    columns = [
        column
        for column in data.columns
        if (column.role != "feature" or column.name.casefold() in shared) and _could_be_key(data, column)
    ]
    columns = [data.column(own)] if own else sorted(columns, key=lambda column: column.role != "id")[:_MOST_TRIED]
    return _best({column.name: data.groups(column).present().labels for column in columns}, table, key, data)


def feature_link(data: Dataset, table: Dataset, key: str | None = None) -> Link | None:
    return _best({"": [column.name for column in data.features]}, table, key, data)


def _could_be_key(data: Dataset, column: Column) -> bool:
    values = data.values(column)
    return column.kind != "number" or bool(np.all(np.isnan(values) | (values == np.round(values))))


def _best(names: Mapping[str, Sequence[str]], table: Dataset, key: str | None, data: Dataset) -> Link | None:
    ids = {column.name: table.groups(column).labels for column in ([table.column(key)] if key else table.columns[:200])}
    keys = [name for name, labels in ids.items() if key or 2 * len(labels) >= table.n_samples]
    keys = sorted(keys, key=lambda name: table.by_name[name].kind == "number")[:_MOST_TRIED]

    def tried(own: str, column: Column, tolerant: bool) -> tuple[tuple[bool, int, bool], Link] | None:
        labels = names[own]
        probe = labels[:: max(len(labels) // _PROBED_NAMES, 1)]
        found = matched(probe, ids[column.name], tolerant)
        hits = [*found.found, *found.ambiguous]
        are_words = column.kind != "number" and not all(hit.isdecimal() for hit in hits)
        if not hits or not (key or are_words or _are_numbered_alike(data, own, table, column)):
            return None
        share = len(hits) / len(probe)
        merit = (are_words and share >= 0.5, round(share * len(labels)), own == column.name)
        return merit, Link(table, column, own, share)

    pairs = [(own, column) for own in names for column in map(table.column, keys)]
    best = max(filter(None, (tried(*pair, False) for pair in pairs)), key=itemgetter(0), default=None)
    # Tolerance is slow, so the search ends at the first pair of columns that leaves little to gain.
    enough = 0.8 * min(table.n_samples, max(map(len, names.values()), default=0))
    for pair in [(best[1].own, best[1].key)] if best and best[0][1] >= enough else pairs:
        best = max(filter(None, (best, tried(*pair, True))), key=itemgetter(0), default=None)
        if best and best[0][0] and best[0][1] >= enough:
            break
    return best[1] if best else None


def _counts_rows(data: Dataset, column: Column) -> bool:
    values = data.values(column)
    return bool(np.all(np.diff(values[~np.isnan(values)]) == 1))


def _are_numbered_alike(data: Dataset, own: str, table: Dataset, key: Column) -> bool:
    """Any two columns of small numbers have some in common, and two that count the rows would join by position."""
    if _COUNTER.fullmatch(key.name):
        return not _counts_rows(table, key)
    if own and key.kind != "number" and _COUNTER.fullmatch(own) and _counts_rows(data, data.by_name[own]):
        return False
    is_id = bool(_ID.fullmatch(key.name)) or key is table.columns[0]
    return own.casefold() == key.name.casefold() or (is_id and (not own or data.by_name[own].role == "id"))
