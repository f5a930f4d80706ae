"""The top left corner of a file, with each cell sorted: all that the layout is detected from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from eigenlens_engine.core.arrays import Bools, Floats, Ints
from eigenlens_engine.formats.parsing.rows import Rows
from eigenlens_engine.formats.parsing.spellings import Cell, any_numbers, sort_words

_MOST_ROWS = 1000
_MOST_COLUMNS = 100
_MOST_CELLS = 30_000


@dataclass(frozen=True, eq=False)
class Head:
    texts: NDArray[np.object_]  # rows x columns
    values: Floats  # NaN where a cell is no number
    sorts: Ints  # each cell's `Cell`
    lengths: Ints  # of the whole rows, in cells
    ends_blank: Bools  # rows with a separator at the end

    @classmethod
    def of(cls, rows: Rows) -> "Head":
        width = min(int(rows.lengths[:_MOST_ROWS].max(initial=1)), _MOST_COLUMNS)
        height = min(len(rows), _MOST_ROWS, _MOST_CELLS // width)
        cells = rows.part(0, height).rectangle(np.arange(height), width).cells
        values = any_numbers(cells, prefers_comma=False)
        sorts = np.full(len(cells), Cell.NUMBER, dtype=np.int8)
        sorts[np.isnan(values)] = sort_words(cells.filter(np.isnan(values)))
        texts = np.array(cells.to_list(), dtype=object)
        shape = (height, width)
        ends_blank = ~rows.is_filled[rows.starts[1 : height + 1] - 1]
        return cls(texts.reshape(shape), values.reshape(shape), sorts.reshape(shape), rows.lengths[:height], ends_blank)

    def __len__(self) -> int:
        return len(self.lengths)

    @cached_property
    def is_filled(self) -> Bools:
        return self.sorts != Cell.BLANK

    @cached_property
    def is_word(self) -> Bools:
        return self.sorts == Cell.WORD

    @cached_property
    def is_number(self) -> Bools:
        return self.sorts == Cell.NUMBER

    @cached_property
    def n_filled(self) -> Ints:
        return self.is_filled.sum(axis=1)

    @cached_property
    def is_comment(self) -> Bools:
        starts = np.array([text.startswith(("#", "//", "!", "```")) for text in self.texts[:, 0]], dtype=bool)
        # A lone # heads a column of numbers, unless the rest of its line is empty or split on spaces.
        is_name = (self.texts[:, 0] == "#") & (self.n_filled > 2) & (self.lengths == self.lengths[-1])
        return starts & ~is_name & (self.sorts[:, 0] != Cell.NUMBER)

    def numeric_columns(self, rows: Ints | Bools | slice) -> Bools:
        return self.is_number[rows].sum(axis=0) > self.is_word[rows].sum(axis=0)

    def filled_texts(self, row: int, columns: Bools | None = None) -> list[str]:
        return list(self.texts[row, self.is_filled[row] if columns is None else self.is_filled[row] & columns])


def is_monotonic(values: Floats) -> bool:
    return bool(np.all(values[1:] > values[:-1]) or np.all(values[1:] < values[:-1]))
