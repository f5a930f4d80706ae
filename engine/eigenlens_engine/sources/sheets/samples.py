"""A sample sheet's columns, joined to the rows of the data."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from eigenlens_engine.core.arrays import Ints
from eigenlens_engine.core.dataset import Column, Dataset, Role
from eigenlens_engine.core.errors import DataError
from eigenlens_engine.core.notices import Notice, counted, listed
from eigenlens_engine.formats.reading import quoted
from eigenlens_engine.sources.derived.columns import free_name
from eigenlens_engine.sources.sheets.keys import Link, texts_of
from eigenlens_engine.sources.sheets.spellings import Matches, matched

_MOST_CLASSES = 60
_FEW_CLASSES = 8
_FROM_THE_SHEET = "it comes from the sample sheet"
_CLASS = re.compile(
    r"class|klasse|label|target|group|gruppe|condition|treat|diagnos|disease|status|outcome|phenotype|genotype"
    r"|species|variety|cultivar",
    re.I,
)
_CONTROL = re.compile(r"controls?|ctrl|ctl|untreated|untrt|placebo|vehicle|mock|healthy|normal|wt|wild.?type", re.I)
_DESIGN = re.compile(
    r"(?<![a-z])(batch|replicate|rep|block|plate|well|run|lane|order|injection|operator|sex|gender|subject|patient"
    r"|donor|mouse|animal|individual|id|date|file|comments?|notes?|remarks?)(?![a-z])",
    re.I,
)


@dataclass(frozen=True, eq=False)
class Join:
    """It serves any rows of the data, such as a chunk of a streamed file."""

    table: Dataset
    link: Link | None  # None joins by position
    columns: tuple[tuple[Column, str, Role], ...] = ()  # the sheet's, each with its name and role in the data

    @cached_property
    def rows_by_id(self) -> dict[str, list[int]]:
        rows = defaultdict(list)
        for row, text in enumerate(texts_of(self.table, self.link.key) if self.link else ()):
            rows[text].append(row)
        return dict(rows)

    def matches(self, data: Dataset) -> Matches:
        return matched(data.groups(data.column(self.link.own)).labels, self.rows_by_id) if self.link else Matches()

    def rows(self, data: Dataset) -> Ints:
        """The sheet's row for each of the data's, or -1."""
        if not self.link:
            return data.row_ids
        groups, found = data.groups(data.column(self.link.own)), self.matches(data).found
        rows = [self.rows_by_id[found[label]][0] if label in found else -1 for label in groups.labels]
        return np.array([*rows, -1])[groups.codes]

    def __call__(self, data: Dataset) -> Dataset:
        rows = self.rows(data)
        numbers, codes, added = [data.numbers], [data.codes], []
        for column, name, role in self.columns:
            if column.kind == "number":
                slot = data.numbers.shape[1] + len(numbers) - 1
                numbers.append(np.where(rows < 0, np.nan, self.table.numbers[rows, column.slot]))
            else:
                slot = data.codes.shape[1] + len(codes) - 1
                codes.append(np.where(rows < 0, -1, self.table.codes[rows, column.slot]))
            added.append(replace(column, name=name, slot=slot, role=role, why=_FROM_THE_SHEET, title=""))
        own = list(data.columns)
        for at, column in enumerate(own):
            if self.link and column.name == self.link.own and column.role == "feature":
                own[at] = replace(column, role="id", why="the sample sheet has it as its key")
            elif column.role == "target" and any(each.role == "target" for each in added):
                own[at] = replace(column, role="annotation", why="")
        return replace(
            data,
            columns=before_features(own, added),
            numbers=np.column_stack(numbers) if numbers[1:] else data.numbers,
            codes=np.column_stack(codes),
        )


def before_features(columns: Sequence[Column], added: Sequence[Column]) -> tuple[Column, ...]:
    """Behind thousands of features they would never be seen."""
    at = next((at for at, column in enumerate(columns) if column.role == "feature"), len(columns))
    return (*columns[:at], *added, *columns[at:])


def join_of(data: Dataset, table: Dataset, link: Link | None, keeps_target: bool, settled: str | None = None) -> Join:
    """`settled` is the sheet's column that is to be the target, or "" for none. Without it that is guessed."""
    join = Join(table, link)
    _refuse_conflicts(join, data)
    rows = join.rows(data)
    used, names = table.take(rows[rows >= 0]), {}
    for column in table.columns:
        if (link and column is link.key) or np.isnan(table.values(column)).all():
            continue
        twin = data.by_name.get(column.name)
        if twin is None:
            names[column.name] = column.name
        elif np.array(texts_of(data, twin), dtype=object)[rows >= 0].tolist() != texts_of(used, column):
            names[column.name] = free_name(f"{column.name} (sheet)", {*data.by_name, *table.by_name})
    target = _target(used, [table.by_name[name] for name in names])
    if settled is not None:
        target = table.by_name.get(settled)
    elif data.target and target:
        # A target without a reason was made from the names of files or samples, and a sheet knows better.
        own = _merit(data.target) if data.target.why else 0
        target = target if not keeps_target and target.is_categorical and _merit(target) > own else None
    roles: dict[bool, Role] = {True: "target", False: "annotation"}
    columns = [(table.by_name[own], name, roles[table.by_name[own] is target]) for own, name in names.items()]
    return replace(join, columns=tuple(columns))


def _refuse_conflicts(join: Join, data: Dataset) -> None:
    """A row that is simply repeated does no harm."""
    table = join.table
    conflicts = [
        quoted(key)
        for key in join.matches(data).found.values()
        if len(rows := join.rows_by_id[key]) > 1
        and len({tuple(table.text(row, column) for column in table.columns) for row in rows}) > 1
    ]
    if conflicts and join.link:
        raise DataError(
            f"The column {quoted(join.link.key.name)} of {table.name} has {listed(conflicts)} more than once, in rows "
            "that differ. Give each sample one row, or choose another column of ids."
        )


def _merit(column: Column) -> int:
    if _DESIGN.search(column.name):
        return 0
    return 3 if _CLASS.search(column.name) else 2 if any(map(_CONTROL.fullmatch, column.labels[:_MOST_CLASSES])) else 1


def _target(used: Dataset, columns: list[Column]) -> Column | None:
    """What the study compares, rather than how it was run."""

    def sizes_of(column: Column) -> Ints:
        codes = used.groups(column).present().codes
        return np.bincount(codes[codes >= 0])

    def has_classes(column: Column) -> bool:
        sizes = sizes_of(column)
        is_few = len(sizes) <= min(_MOST_CLASSES, 0.7 * sizes.sum())
        return bool(is_few and np.count_nonzero(sizes > 1) > 1 and 2 * sizes.sum() > used.n_samples)

    def rank(column: Column) -> tuple[int, bool, float]:
        """Among equals, the one that says most in a few classes, wherever it stands in the sheet."""
        shares = sizes_of(column) / used.n_samples
        entropy = float(-(shares * np.log(shares)).sum())
        return _merit(column), column.kind != "number", entropy if len(shares) <= _FEW_CLASSES else -entropy

    classes = [column for column in columns if column.is_categorical and column.kind != "date" and has_classes(column)]
    amounts = [column for column in columns if not column.is_categorical and _merit(column) and column.role != "id"]
    if best := max(classes, key=rank, default=None):
        return best if _merit(best) or len(amounts) != 1 else amounts[0]
    return amounts[0] if amounts else None


def join_notices(join: Join, data: Dataset, is_whole: bool) -> list[Notice]:
    """The first says what matched."""
    table, link, rows = join.table, join.link, join.rows(data)
    n_found, matches = int((rows >= 0).sum()), join.matches(data)
    count = counted(data.n_samples, "sample" if is_whole else data.row_noun)
    how = f"by {quoted(link.key.name)}" if link else "by position"
    text = f"{'All' if n_found == data.n_samples else f'{n_found:,} of'} {count} found in {table.name}, {how}."
    if respelled := [(name, key) for name, key in matches.found.items() if name != key]:
        name, key = respelled[0]
        text += f" {len(respelled):,} in another spelling, such as {quoted(name, 70)} as {quoted(key, 70)}."
    if target := next((name for _, name, role in join.columns if role == "target"), None):
        text += f" It suggests {quoted(target)} as the target."
    notices = [Notice("sheet-joined", text), *table.notices]
    if not link:
        return notices
    names = data.groups(data.column(link.own)).present().labels
    absent = [quoted(name, 70) for name in names if name not in matches.found and name not in matches.ambiguous]
    if n_nameless := int((data.groups(data.column(link.own)).codes < 0).sum()):
        absent.append(f"{counted(n_nameless, 'row')} with no {quoted(link.own)}")
    if absent:
        text = f"Not in {table.name}, and so kept with blanks in its columns: {listed(absent, 8)}."
        notices.append(Notice("sheet-lacks-samples", text, "warning"))
    if unsure := [f"{quoted(name)} ({' or '.join(map(quoted, ids[:3]))})" for name, ids in matches.ambiguous.items()]:
        text = f"Left unmatched, since more than one pairing is possible: {listed(unsure, 3)}. Spell the ids alike."
        notices.append(Notice("sheet-ambiguous", text, "warning"))
    if is_whole and (spare := spare_ids(join, data)):
        text = f"{counted(len(spare), 'row')} of {table.name} matched no sample: {listed([*map(quoted, spare)], 8)}."
        notices.append(Notice("sheet-spare-rows", text))
    return notices


def spare_ids(join: Join, data: Dataset) -> list[str]:
    taken = {"", *join.matches(data).found.values()}
    return [key for key in join.rows_by_id if key not in taken]
