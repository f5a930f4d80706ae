"""The columns of labels that the user makes, and the order and names of classes."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from eigenlens_engine.core.dataset import Column, Dataset, Groups
from eigenlens_engine.settings.naming import Classes, GroupColumn, Split
from eigenlens_engine.sources.sheets.samples import before_features
from eigenlens_engine.sources.sheets.spellings import undecorated


def name_parts(name: str, separators: str) -> list[re.Match[str]]:
    return list(re.finditer(f"[^{re.escape(separators)}]+" if separators else r"\d+|[^\W\d_]+", name))


def part_of(name: str, split: Split) -> str:
    """Empty if the name has too few parts."""
    name = undecorated(name)
    parts = name_parts(name, split.separators)
    if not all(-len(parts) <= at < len(parts) for at in (split.first, split.last)):
        return ""
    return name[parts[split.first].start() : parts[split.last].end()]


def with_groups(groups: Sequence[GroupColumn], data: Dataset) -> Dataset:
    """A group with the name of a column relabels some of its rows."""
    for group in groups:
        data = _with_column(data, group.name, _labelled(data, group))
    return data


def _labelled(data: Dataset, group: GroupColumn) -> Groups:
    found = Groups(np.full(data.n_samples, -1), ())
    if group.split:
        names = data.groups(data.column(group.split.column))
        found = _relabelled(names, [part_of(name, group.split) for name in names.labels])
    elif group.name in data.by_name:
        found = data.groups(data.by_name[group.name])
    labels = list(dict.fromkeys([*found.labels, *(label for label, _ in group.typed if label)]))
    codes = found.codes.copy()
    for label, members in group.typed:
        if group.by:
            names, wanted = data.groups(data.column(group.by)), set(members)
            is_member = np.array([*(name in wanted for name in names.labels), False])[names.codes]
        else:
            is_member = np.isin(data.row_ids, [int(member) for member in members if member.isdecimal()])
        codes[is_member] = labels.index(label) if label else -1
    return Groups(codes, tuple(labels))


def with_classes(choices: Sequence[Classes], data: Dataset) -> Dataset:
    """A class that the choice does not know keeps its name, and comes last."""
    for choice in choices:
        if column := data.by_name.get(choice.column):
            groups, names = data.groups(column), dict(choice.names)
            folded = {name.casefold(): shown for name, shown in choice.names}
            shown = [names.get(label) or folded.get(label.casefold(), label) for label in groups.labels]
            data = _with_column(data, column.name, _relabelled(groups, shown, names.values()))
    return data


def _relabelled(groups: Groups, labels: Sequence[str], order: Iterable[str] = ()) -> Groups:
    present = set(labels) - {""}
    places = {label: at for at, label in enumerate(dict.fromkeys(filter(present.__contains__, [*order, *labels])))}
    return Groups(np.array([*(places.get(label, -1) for label in labels), -1])[groups.codes], tuple(places))


def _with_column(data: Dataset, name: str, groups: Groups) -> Dataset:
    column = Column(name, "category", data.codes.shape[1], "annotation", labels=groups.labels)
    if old := data.by_name.get(name):
        column = replace(column, role=old.role, unit=old.unit, why=old.why, key=old.key, about=old.about)
        columns = tuple(column if other is old else other for other in data.columns)
    else:
        columns = before_features(data.columns, [column])
    return replace(data, columns=columns, codes=np.column_stack([data.codes, groups.codes.astype(np.int32)]))
