"""A parsed table whose columns have no kinds yet: its numbers, and beside them its words."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from eigenlens_engine.core import limits
from eigenlens_engine.core.arrays import Bools, Floats, Ints
from eigenlens_engine.core.dataset import Kind, Role, number_text
from eigenlens_engine.formats.parsing.spellings import factorized, strings


@dataclass(frozen=True, eq=False)
class Words:
    """The cells whose spelling matters: labels, marks and percentages. In a table of numbers they are few."""

    rows: Ints
    columns: Ints
    codes: Ints  # positions in `texts`
    texts: pl.Series

    def where(self, keep: Bools) -> "Words":
        return Words(self.rows[keep], self.columns[keep], self.codes[keep], self.texts)

    def is_used(self) -> Bools:
        """Which of the texts some cell has."""
        return np.bincount(self.codes, minlength=len(self.texts)) > 0

    def compact(self) -> "Words":
        """Without the texts that no cell has."""
        is_used = self.is_used()
        codes = (np.cumsum(is_used, dtype=np.int32) - 1)[self.codes]
        return Words(self.rows, self.columns, codes, self.texts.filter(is_used))


@dataclass(eq=False)
class Cells:
    names: list[str]  # as written
    units: list[str]
    parts: list[Floats] = field(default_factory=list)  # runs of rows; NaN where a cell is no number
    words: list[Words] = field(default_factory=list)  # their rows count from the top of the table
    declared: dict[int, Kind] = field(default_factory=dict)  # kinds that the format states, by column
    roles: dict[int, Role] = field(default_factory=dict)  # if a format states any, none is guessed
    orders: dict[int, list[str]] = field(default_factory=dict)  # of labels, where a format states one
    titles: dict[int, str] = field(default_factory=dict)  # to show in place of a name
    abouts: dict[int, str] = field(default_factory=dict)  # descriptions
    annotations: range = range(0)  # columns that describe the samples, even if they hold numbers
    n_rows: int = 0
    _word_bytes: float = 0

    def add(self, name: str, values: Floats, *words: Words) -> None:
        """Append rows. The rows of their words count from the first of them."""
        self.parts.append(values)
        self.words += [replace(part, rows=part.rows + self.n_rows) for part in words]
        self.n_rows += len(values)
        self._word_bytes += sum(part.texts.estimated_size() for part in words)
        limits.check_table(name, self.n_rows, len(self.names))
        limits.check_bytes(name, self._word_bytes, limits.MOST_LABEL_BYTES)

    def all_words(self) -> Words:
        """The words as one, in which equal texts have equal codes."""
        parts = self.words or [words_of([], 0)]
        codes, texts = factorized(pl.concat([part.texts for part in parts], rechunk=True))
        starts = np.cumsum([0, *(len(part.texts) for part in parts)])
        return Words(
            np.concatenate([part.rows for part in parts]),
            np.concatenate([part.columns for part in parts]),
            np.concatenate([codes[start + part.codes] for start, part in zip(starts, parts, strict=False)]),
            texts,
        )

    def column(self, position: int) -> Floats:
        return np.concatenate([part[:, position] for part in self.parts])

    def texts(self, position: int) -> list[str]:
        texts = [number_text(value) for value in self.column(position)]
        for part in self.words:
            own = part.where(part.columns == position)
            for row, text in zip(own.rows.tolist(), own.texts.gather(own.codes).to_list(), strict=True):
                texts[row] = text
        return texts

    def n_numbers(self) -> Ints:
        return self.n_rows - sum((np.isnan(part).sum(axis=0) for part in self.parts), np.zeros(len(self.names), int))

    def is_filled(self) -> Bools:
        """Which columns hold anything."""
        is_filled = self.n_numbers() > 0
        for part in self.words:
            is_filled[part.columns] = True
        return is_filled

    def take_block(self, columns: Ints) -> Floats:
        """These columns as one block. The parts are let go of on the way, so that the table is never held twice."""
        chosen = as_slice(columns)
        block = np.empty((self.n_rows, len(columns)))

        def move(part: Floats, stop: int) -> None:
            block[stop - len(part) : stop] = part[:, chosen]

        stop = self.n_rows
        with ThreadPoolExecutor(max_workers=2) as helper:
            moves = []
            while self.parts:
                n_rows = len(self.parts[-1])
                moves.append(helper.submit(move, self.parts.pop(), stop))
                stop -= n_rows
        for each in moves:
            each.result()
        return block


def as_slice(positions: Ints) -> Ints | slice:
    """Neighbouring columns are copied several times faster as a slice."""
    is_run = len(positions) > 0 and np.all(np.diff(positions) == 1)
    return slice(positions[0], positions[-1] + 1) if is_run else positions


def words_of(texts: Sequence[str] | pl.Series, column: int) -> Words:
    """A whole column of labels, in which blanks and nulls are missing."""
    series = (texts if isinstance(texts, pl.Series) else strings(texts)).fill_null("").str.strip_chars()
    rows = np.flatnonzero((series != "").to_numpy()).astype(np.int32)
    codes, distinct = factorized(series.gather(rows))
    return Words(rows, np.full(len(rows), column, dtype=np.int32), codes, distinct)
