"""Several files with the same columns, one below the other."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from eigenlens_engine.core.arrays import Ints
from eigenlens_engine.core.errors import ReadError
from eigenlens_engine.core.notices import listed
from eigenlens_engine.formats.parsing.cells import Cells, words_of
from eigenlens_engine.formats.parsing.matching import unit_factor
from eigenlens_engine.formats.parsing.names import note_empty_columns, unique_names
from eigenlens_engine.formats.reading import Reading, quoted

FILE_COLUMNS = ("file", "source file")  # the second where the first is taken


class Stack:
    """Columns are matched by name, in any order. A further column tells each row's file."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._first_file = ""
        self._keys: list[str] = []
        self.cells = Cells([], [])

    def add(self, file: str, table: Cells) -> Ints:
        """Returns where the table has each of the stack's columns."""
        keys = self._keys_of(table)
        if not self._first_file:
            self._first_file, self._keys = file, list(keys)
            own = list(keys.values())
            usual, spare = FILE_COLUMNS
            title = spare if usual in keys else usual
            self.cells = Cells([*(table.names[at] for at in own), title], [*(table.units[at] for at in own), ""])
            self.cells.declared = {own.index(at): kind for at, kind in table.declared.items()} | {len(own): "category"}
            self.cells.roles = {own.index(at): role for at, role in table.roles.items()}
            self.cells.orders = {own.index(at): order for at, order in table.orders.items()}
            self.cells.annotations = table.annotations
        if keys.keys() != set(self._keys):
            if not table.n_rows:
                raise ReadError(f"{file} has a header but no rows of data. Save or export the table again.")
            raise self._mismatch(file, list(keys))
        order = np.array([keys[key] for key in self._keys], dtype=np.intp)
        for position, at in enumerate(order):
            unit_factor(table.names[at], table.units[at], file, self.cells.units[position])
        new_position = np.zeros(len(table.names), dtype=np.int32)
        new_position[order] = np.arange(len(order))
        words = [replace(part, columns=new_position[part.columns]) for part in table.words]
        values = table.take_block(np.append(order, 0))
        values[:, -1] = np.nan
        self.cells.add(file, values, *words, words_of([file] * table.n_rows, len(order)))
        return order

    def _keys_of(self, table: Cells) -> dict[str, int]:
        """Each column's position by its name, in small letters. Empty columns with no name do not count."""
        is_used = table.is_filled() | np.array(table.names, dtype=object).astype(bool)
        note_empty_columns(table.names, is_used, self._reading)
        exact = unique_names(table.names, Reading(self._reading.name, self._reading.options))
        folded = [name.casefold() for name in exact]
        names = folded if len(set(folded)) == len(folded) else exact
        return {name: at for at, name in enumerate(names) if is_used[at]}

    def _mismatch(self, file: str, keys: Sequence[str]) -> ReadError:
        faults = []
        for verb, names, others in (("lacks", self._keys, set(keys)), ("adds", keys, set(self._keys))):
            if odd := [quoted(name) for name in names if name not in others]:
                faults.append(f"{verb} {listed(odd, 3)}")
        advice = "Give the files the same columns, or open them one at a time."
        if 2 * len(set(keys) & set(self._keys)) < len(keys):
            advice += " A sample sheet is joined only as a file of its own, outside any archive."
        return ReadError(f"{file} cannot be stacked under {self._first_file}: it {' and '.join(faults)}. {advice}")
