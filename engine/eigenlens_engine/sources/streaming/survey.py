"""The first pass: it counts the rows and the words, and draws the sample.

Every row gets a seeded random key, and the sample is the rows with the least keys, so that samples of spans merge into
a uniform sample of the whole. The least row of each label stays too, so that no class is missed for being rare.
"""

from dataclasses import dataclass, field, replace

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.notices import Notice
from eigenlens_engine.core.progress import Progress
from eigenlens_engine.formats.parsing.cells import Cells, Words
from eigenlens_engine.sources.streaming.plan import rows_of, without_rows
from eigenlens_engine.sources.streaming.spans import Span, read_span

MOST_SPELLINGS = 2000  # of one column; with more it holds names or prose
SUMMED_COLUMNS = 20
_SLACK = 1.25


@dataclass(eq=False)
class Survey:
    cells: Cells  # the rows kept so far
    most_rows: int
    n_rows: int = 0
    keys: Floats = field(default_factory=lambda: np.empty(0))
    row_ids: Ints = field(default_factory=lambda: np.empty(0, dtype=np.int64))
    # By column, each spelling's count and least key; None once there are too many.
    spellings: dict[int, dict[str, tuple[int, float]] | None] = field(default_factory=dict)
    notices: list[Notice] = field(default_factory=list)

    def __post_init__(self) -> None:
        width = len(self.cells.names)
        self.n_words = np.zeros(width, dtype=np.int64)  # of the cells that are no numbers
        self.number_keys = np.full(width, np.inf)  # of the least row with a number
        self.least_positive = np.full(width, np.nan)
        self.sums, self.last = np.zeros((2, min(width, SUMMED_COLUMNS)))

    def add_chunk(self, values: Floats, words: Words, keys: Floats, rate: float) -> None:
        """Rows with a key of `rate` or more are kept only for their labels."""
        self._count_spellings(words, keys)
        self.n_words += np.bincount(words.columns[np.isnan(values[words.rows, words.columns])], minlength=len(values.T))
        least = np.full(values.shape[1], keys.min())
        for column in np.flatnonzero(np.isnan(values[keys.argmin()])):
            least[column] = keys.min(where=~np.isnan(values[:, column]), initial=np.inf)
        self.number_keys = np.minimum(self.number_keys, least)
        rows = np.flatnonzero((keys < rate) | np.isin(keys, self._witness_keys()))
        chunk = replace(without_rows(self.cells), parts=[values], words=[words], n_rows=len(values))
        self._append(rows_of(chunk, rows), keys[rows], rows, len(values))

    def add(self, other: "Survey") -> None:
        """Take in the survey of the rows that come next."""
        for column, spellings in other.spellings.items():
            self._add_spellings(column, spellings)
        self.n_words += other.n_words
        self.number_keys = np.minimum(self.number_keys, other.number_keys)
        self.least_positive = np.fmin(self.least_positive, other.least_positive)
        known = {notice.code for notice in self.notices}
        self.notices += [notice for notice in other.notices if notice.code not in known]
        self._append(other.cells, other.keys, other.row_ids, other.n_rows)

    def thin(self, rate: float = 1.0) -> int:
        """Keep no more rows than are wanted. Returns how many of those kept were drawn at random."""
        if len(self.keys) > self.most_rows:
            rate = min(rate, np.partition(self.keys, self.most_rows)[self.most_rows])
        is_drawn = self.keys < rate
        rows = np.flatnonzero(is_drawn | np.isin(self.keys, self._witness_keys()))
        self.cells, self.keys, self.row_ids = rows_of(self.cells, rows), self.keys[rows], self.row_ids[rows]
        return int(is_drawn.sum())

    def _append(self, cells: Cells, keys: Floats, rows: Ints, n_rows: int) -> None:
        own = self.cells
        own.parts += cells.parts
        own.words += [replace(words, rows=words.rows + own.n_rows) for words in cells.words]
        own.n_rows += cells.n_rows
        self.keys, self.row_ids = np.append(self.keys, keys), np.append(self.row_ids, rows + self.n_rows)
        self.n_rows += n_rows
        if own.n_rows > _SLACK * (self.most_rows + len(self._witness_keys())):
            self.thin()

    def _witness_keys(self) -> list[float]:
        of_words = (key for spellings in self.spellings.values() for _, key in (spellings or {}).values())
        return [*self.number_keys, *of_words]

    def _count_spellings(self, words: Words, keys: Floats) -> None:
        for column in np.flatnonzero(np.bincount(words.columns)).tolist():
            if self.spellings.get(column, {}) is None:
                continue
            own = words.where(words.columns == column)
            counts, least = np.bincount(own.codes), np.full(len(own.texts), np.inf)
            np.minimum.at(least, own.codes, keys[own.rows])
            used = np.flatnonzero(counts)
            found = zip(counts[used].tolist(), least[used].tolist(), strict=True)
            self._add_spellings(column, dict(zip(own.texts.gather(used).to_list(), found, strict=True)))

    def _add_spellings(self, column: int, more: dict[str, tuple[int, float]] | None) -> None:
        known = self.spellings.setdefault(column, {})
        if known is None or more is None or len(known.keys() | more.keys()) > MOST_SPELLINGS:
            self.spellings[column] = None
            return
        for text, (count, key) in more.items():
            before, least = known.get(text, (0, key))
            known[text] = (before + count, min(least, key))


def survey_span(header: Cells, most_rows: int, rate: float, span: Span, progress: Progress) -> Survey:
    survey, part = Survey(without_rows(header), most_rows), span.part
    # Where the rows' numbers are known, their keys do not depend on how the file was cut.
    bits = (
        np.random.PCG64([part.number, span.start]) if part.layout else np.random.PCG64(part.number).advance(span.start)
    )
    random = np.random.Generator(bits)

    def consume(values: Floats, words: Words) -> None:
        survey.add_chunk(values, words, random.random(len(values)), rate)
        if part.options.below_limit in ("half", "limit"):
            least = np.fmin.reduce(values, axis=0, where=values > 0, initial=np.nan)
            survey.least_positive = np.fmin(survey.least_positive, least)
        if part.layout:
            survey.last = values[-1, :SUMMED_COLUMNS].copy()
            with np.errstate(over="ignore", invalid="ignore"):
                survey.sums += np.nansum(values[:, :SUMMED_COLUMNS], axis=0)

    survey.notices = read_span(span, consume, progress)
    survey.thin(rate)
    return survey
