"""Rows that can be summed over, wherever they are: a table in memory is one chunk, a streamed file many.

The functions that are handed to `Rows` may be sent to a cluster's workers. So they are module-level functions, partials
of them or methods of plain data, and never hold a `Run` or a progress callback.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Generic, Protocol, Self, TypeVar

import numpy as np

from eigenlens_engine.core.arrays import Bools, Ints
from eigenlens_engine.core.dataset import Dataset
from eigenlens_engine.core.errors import LimitError
from eigenlens_engine.core.progress import Progress, silent


class Takeable(Protocol):
    @property
    def n_samples(self) -> int: ...

    def take(self, rows: Ints) -> Self: ...


Chunk = TypeVar("Chunk", bound=Takeable)
Other = TypeVar("Other", bound=Takeable)
Sum = TypeVar("Sum")


class Room(Protocol):
    """What may be held in memory beside a chunk."""

    @property
    def listed_rows(self) -> int: ...

    def holds_moments(self, n_columns: int, n_sets: int = 1) -> bool: ...

    def check_moments(self, n_columns: int, n_sets: int) -> None: ...


class _AmpleRoom:
    listed_rows = 2**62

    def holds_moments(self, n_columns: int, n_sets: int = 1) -> bool:
        return True

    def check_moments(self, n_columns: int, n_sets: int) -> None:
        """A table in memory has met the reader's limits."""


class Passes(Protocol):
    def __call__(self, part: Callable[[Dataset], Any], progress: Progress, activity: str, here: bool) -> Any:
        """The `merged` results of all chunks, in order. `here` keeps the work on this computer."""


@dataclass(frozen=True, eq=False)
class Rows(Generic[Chunk]):
    """`Rows(data)` is a table in memory."""

    sample: Chunk  # the rows that are in memory, for plots and for work that cannot be done by sums
    passes: Passes | None = None
    known_count: int | None = None
    room: Room = _AmpleRoom()  # noqa: RUF009
    unlisted: frozenset[str] = frozenset()  # columns with so many labels that each chunk has codes of its own
    changes: tuple[Callable[[Any], Any], ...] = ()
    tallies: dict[object, Any] = field(default_factory=dict, init=False)  # what passes have found of these very rows

    @property
    def is_one_chunk(self) -> bool:
        """If so, `sample` is all that there is."""
        return self.passes is None

    def solve(self, *, at_once: Callable[[], Sum], by_sums: Callable[[], Sum]) -> Sum:
        """One result by either of two algorithms: the first needs all rows in `sample`, the second only passes."""
        return at_once() if self.is_one_chunk else by_sums()

    def require_memory(self) -> None:
        if not self.is_one_chunk:
            raise LimitError("It needs all rows in memory, and these are read from disk. Raise the memory limit.")

    def count(self, progress: Progress = silent) -> int:
        return self.known_count or self.sum(_length, progress, "Counting all rows")

    def sum(self, part: Callable[[Chunk], Sum], progress: Progress = silent, activity: str = "") -> Sum:
        """The results of `part` for each chunk, `merged`. It is one pass, however much `part` returns."""
        work = partial(_of_changed, self.changes, part)
        total: Sum | None = self.passes(work, progress, activity, False) if self.passes else None
        return part(self.sample) if total is None else total

    def sum_by(
        self,
        key: Callable[[Chunk], Ints],
        part: Callable[[Chunk], Sum],
        progress: Progress = silent,
        activity: str = "",
    ) -> dict[int, Sum]:
        """A sum for each value of `key` that has rows, such as each fold, in one pass and in ascending order."""
        return dict(sorted(self.sum(partial(_by_key, key, part), progress, activity).items()))

    def each(self, use: Callable[[Chunk], None], progress: Progress = silent, activity: str = "") -> None:
        """Go through the chunks in order and on this computer, as writing a file must. `use` may be any function."""
        if self.passes is None:
            use(self.sample)
        else:
            self.passes(partial(_of_changed, self.changes, use), progress, activity, True)

    def map(self, change: Callable[[Chunk], Other], sample: Other | None = None) -> "Rows[Other]":
        """The same rows in another form. Give `sample` if `change(self.sample)` is at hand."""
        sample = change(self.sample) if sample is None else sample
        count = self.known_count if sample.n_samples == self.sample.n_samples else None
        changes = (*self.changes, change) if self.passes else ()
        return Rows(sample, self.passes, count, self.room, self.unlisted, changes)

    def where(self, test: Callable[[Chunk], Bools]) -> "Rows[Chunk]":
        """Some of the rows, such as those that a fold trains on."""
        return replace(self.map(partial(_passing, test)), known_count=None)


def merged(first: Any, second: Any) -> Any:
    """The sum of two results: tuples place by place, dicts key by key, None as nothing, and all else by `+`."""
    if first is None or second is None:
        return second if first is None else first
    if isinstance(first, tuple):
        return tuple(map(merged, first, second))
    if isinstance(first, dict):
        return {key: merged(first.get(key), second.get(key)) for key in {**first, **second}}
    return first + second


def _length(chunk: Takeable) -> int:
    return chunk.n_samples


def _passing(test: Callable[[Chunk], Bools], chunk: Chunk) -> Chunk:
    passed = test(chunk)
    return chunk if passed.all() else chunk.take(np.flatnonzero(passed))


def _by_key(key: Callable[[Chunk], Ints], part: Callable[[Chunk], Sum], chunk: Chunk) -> dict[int, Sum]:
    keys = key(chunk)
    found = np.unique(keys).tolist()
    return {one: part(chunk.take(np.flatnonzero(keys == one)) if len(found) > 1 else chunk) for one in found}


def _of_changed(changes: tuple[Callable[[Any], Any], ...], part: Callable[[Any], Sum], chunk: Any) -> Sum | None:
    for change in changes:
        if chunk.n_samples:
            chunk = change(chunk)
    return part(chunk) if chunk.n_samples else None
