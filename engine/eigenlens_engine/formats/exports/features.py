"""What the programs' tables share: a row for each feature, with some columns about it and one for each sample."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, compress

import numpy as np
import polars as pl

from eigenlens_engine.core.arrays import Bools
from eigenlens_engine.core.dataset import Kind
from eigenlens_engine.core.errors import ReadError, SettingsError
from eigenlens_engine.core.notices import counted, listed
from eigenlens_engine.formats.guess.layout import Layout
from eigenlens_engine.formats.matrices import state_roles, with_matrix
from eigenlens_engine.formats.parsing.body import read_body
from eigenlens_engine.formats.parsing.cells import Cells, Words
from eigenlens_engine.formats.parsing.rows import Lines, Rows
from eigenlens_engine.formats.parsing.spellings import strings
from eigenlens_engine.formats.parsing.typed import cells_of_frames
from eigenlens_engine.formats.reading import Reading, option_fix, quoted

Runs = Iterator[Rows | Lines]
Samples = dict[int, str]  # their names, by column


def folded(name: str) -> str:
    """A column's name, also after R has put dots for its spaces and brackets."""
    return re.sub(r"[\W_]+", " ", name).strip().casefold()


def column_called(names: Sequence[str], *wanted: str) -> int | None:
    found = [folded(name) for name in names]
    return next((found.index(name) for name in wanted if name in found), None)


def named_columns(names: Sequence[str], start: int) -> Samples:
    return {at: name for at, name in enumerate(names) if at >= start and name}


def chosen_intensity(intensities: Mapping[str, Samples], reading: Reading) -> Samples:
    """The first is the usual one. New rows take that of the fitted table."""
    reading.intensities = names = tuple(intensities)
    asked = reading.options.intensity or (reading.like.found.intensity if reading.like else None)
    fitting = [name for name in names if folded(name) == folded(asked or name)]
    fitting = fitting or [name for name in names if folded(name).startswith(folded(asked or ""))]
    if not fitting:
        known = listed([quoted(name) for name in names], 10)
        raise SettingsError(f"{reading.name} has no intensity called {quoted(asked or '')}. It has {known}.")
    reading.settle(intensity=fitting[0])
    if names[1:] and not asked:
        others = listed([quoted(name) for name in names[1:]])
        text = f"The values are those of {quoted(names[0])}. For {others}, use Import options or --intensity."
        reading.note("intensity", text, option_fix(f"Read {quoted(names[1])}", intensity=names[1]))
    return intensities[fitting[0]]


class FeatureRows:
    def __init__(self, runs: Runs, names: list[str], samples: Samples, reading: Reading) -> None:
        if not samples:
            raise ReadError(f"{reading.name} names features, but has no column of a sample. Export it again.")
        self._names, self._samples, self._reading = names, samples, reading
        spelled: dict[int, Kind] = {at: "text" for at in range(len(names)) if at not in samples}
        empty = Cells(names, [""] * len(names), declared=spelled)
        self._cells = read_body(runs, Layout(names, empty.units, 0), reading, empty)
        if not self._cells.n_rows:
            raise ReadError(f"{reading.name} has a header but no rows of data. Export it again.")
        self.is_kept: Bools = np.ones(self._cells.n_rows, dtype=bool)
        self.is_zero_missing = False

    @classmethod
    def below(cls, top: Rows, header: int, later: Runs, samples: Samples, reading: Reading) -> "FeatureRows":
        return cls(chain([top.part(header + 1)], later), top.row(header), samples, reading)

    def at(self, column: int | None) -> list[str]:
        return [""] * len(self.is_kept) if column is None else self._cells.texts(column)

    def texts(self, *names: str) -> list[str]:
        """The first of these columns that the table has; blanks if it has none."""
        return self.at(column_called(self._names, *names))

    def peaks(self, ids: Sequence[str], masses: Sequence[str], times: Sequence[str]) -> tuple[list[str], list[str]]:
        """Names and descriptions, from the columns so called. A number alone would match another alignment's peak."""
        peaks = list(zip(self.texts(*ids), self._rounded(4, *masses), self._rounded(2, *times), strict=True))
        places = [", ".join([f"m/z {mass}"] * bool(mass) + [f"RT {time}"] * bool(time)) for _, mass, time in peaks]
        return ["_".join(filter(None, peak)) for peak in peaks], places

    def _rounded(self, digits: int, *names: str) -> list[str]:
        if (column := column_called(self._names, *names)) is None:
            return self.at(None)
        return ["" if np.isnan(value) else f"{value:.{digits}f}" for value in self._cells.column(column)]

    def turned(
        self,
        title: str,
        names: Sequence[str],
        titles: Sequence[str] = (),
        abouts: Sequence[str] = (),
        on_top: Sequence[list[str]] = (),
    ) -> Cells:
        """`titles` are what people call the features. Each of `on_top` is a name and a text for every sample."""
        reading, columns = self._reading, np.array(list(self._samples))
        if not re.search(r"\w", names[0]) and np.isnan(self._cells.parts[0][:1, columns]).all():
            self.is_kept[0] = False
            reading.note("units-row", "The row below the header, with neither a name nor a number, left out.")
        kept = np.flatnonzero(self.is_kept)
        words = self._cells.all_words()
        words = words.where(self.is_kept[words.rows] & np.isin(words.columns, columns))
        words = Words(
            np.searchsorted(columns, words.columns), np.searchsorted(kept, words.rows), words.codes, words.texts
        )
        values = self._cells.take_block(columns).T[:, kept]
        size = f"{counted(len(columns), 'sample')} in columns and {counted(len(kept), 'feature')} in rows"
        text = f"Read as {title}, with {size}. To read it row by row as it stands, use --no-transpose."
        reading.note("transposed", text, option_fix("Read rows as samples", transpose=False))
        if self.is_zero_missing and (n_zeros := np.count_nonzero(values == 0)):
            values[values == 0] = np.nan
            reading.note(
                "zeros-missing", f"{counted(int(n_zeros), 'zero')} read as missing: nothing was measured there."
            )
        described = _about_samples([["sample", *self._samples.values()], *on_top], reading)
        names, titles, abouts = (list(compress(each, self.is_kept)) for each in (names, titles, abouts))
        cells = with_matrix(described, names, values, [words.compact()], reading)
        cells.titles = {at: text for at, text in enumerate(titles, len(described.names)) if text}
        cells.abouts = {at: text for at, text in enumerate(abouts, len(described.names)) if text}
        return cells


def _about_samples(rows: Sequence[list[str]], reading: Reading) -> Cells:
    frame = pl.DataFrame({str(at): strings(row[1:]) for at, row in enumerate(rows)})
    cells = cells_of_frames(iter([frame]), frame.height, Reading(reading.name, reading.options, found=reading.found))
    cells.names = [row[0] for row in rows]
    cells.declared[0] = "text"
    state_roles(cells, reading)
    cells.roles[0] = "id"
    return cells
