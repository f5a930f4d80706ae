"""The kinds and labels that the sample has settled, applied to any chunk of the table."""

from dataclasses import dataclass, replace

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.dataset import Column, Dataset, number_text
from eigenlens_engine.core.errors import ReadError
from eigenlens_engine.formats.parsing.cells import Words, as_slice
from eigenlens_engine.formats.parsing.columns import text_sorts_of
from eigenlens_engine.formats.parsing.marks import settle_marks
from eigenlens_engine.formats.parsing.spellings import Cell
from eigenlens_engine.formats.reading import Reading, quoted
from eigenlens_engine.settings.reading import ReadOptions
from eigenlens_engine.sources.streaming.survey import Survey


@dataclass(frozen=True, eq=False)
class Schema:
    name: str
    columns: tuple[Column, ...]
    numeric: Ints  # where each column of `Dataset.numbers` is among the cells
    labelled: tuple[int, ...]  # and each of `Dataset.codes`
    codes: dict[str, dict[str, int]]  # by column and spelling. A column with too many to list is "crowded", and absent
    least_positive: Floats
    options: ReadOptions
    decimal: str | None

    def is_crowded(self, column: Column) -> bool:
        """If so, each chunk has labels and codes of its own for it."""
        return column.kind != "number" and column.name not in self.codes

    def dataset(self, values: Floats, words: Words, first_row: int) -> Dataset:
        reading = Reading(self.name, self.options, found=ReadOptions(decimal=self.decimal))
        codes = np.full((len(values), len(self.labelled)), -1, dtype=np.int32, order="F")
        columns = list(self.columns)
        for place, column in enumerate(columns):
            if column.kind != "number":
                at = self.labelled[column.slot]
                own = words.where(words.columns == at).compact()
                columns[place] = self._coded(column, own, values[:, at], codes[:, column.slot], reading)
        numbers = values[:, as_slice(self.numeric)]
        if self.options.below_limit != "missing":
            numbers = self._with_limits(numbers, words.where(np.isin(words.columns, self.numeric)).compact(), reading)
        return Dataset(self.name, tuple(columns), numbers, codes, first_row + np.arange(len(values)))

    def _coded(self, column: Column, words: Words, values: Floats, codes: Ints, reading: Reading) -> Column:
        """Fill in `codes`."""
        is_bare = ~np.isnan(values)
        is_bare[words.rows] = False
        levels, bare_codes = np.unique(values[is_bare], return_inverse=True)
        texts = [*words.texts.to_list(), *map(number_text, levels)]
        if self.is_crowded(column):
            new_codes = np.arange(len(texts))
            is_kept = words.texts.is_in(list(self.options.kept_labels)).to_numpy()
            new_codes[np.flatnonzero((text_sorts_of(words.texts, reading) == Cell.MISSING) & ~is_kept)] = -1
            column = replace(column, labels=texts)
        else:
            known = self.codes[column.name]
            if unknown := [text for text in texts if text not in known]:
                raise ReadError(
                    f"{quoted(column.name)} mixes labels with numbers, such as {quoted(unknown[0])}. To stream it, say "
                    "what it holds, with --kind COL=category or --kind COL=number, or on the Data tab."
                )
            new_codes = np.array([known[text] for text in texts], dtype=np.int32)
        codes[words.rows] = new_codes[words.codes]
        codes[is_bare] = new_codes[len(words.texts) + bare_codes]
        return column

    def _with_limits(self, numbers: Floats, marks: Words, reading: Reading) -> Floats:
        sorts = text_sorts_of(marks.texts, reading)[marks.codes]
        marks = replace(marks, columns=np.searchsorted(self.numeric, marks.columns)).where(sorts == Cell.BELOW)
        # The extra row makes the smallest value of the whole column stand in for a limit that is not written.
        numbers = np.vstack([numbers, self.least_positive])
        settle_marks(numbers, marks, sorts[sorts == Cell.BELOW], [""] * len(self.numeric), reading)
        return numbers[:-1]


def schema_of(sample: Dataset, names: list[str], words: Words, survey: Survey, reading: Reading) -> Schema:
    """`names` and `words` are those of the cells that the sample was made from."""
    places = {name: at for at, name in enumerate(names)}
    codes: dict[str, dict[str, int]] = {}
    columns = []
    for column in sample.columns:
        at = places[column.name]
        if column.kind != "number" and survey.spellings.get(at, {}) is None:
            column = replace(column, labels=())
        elif column.kind != "number":
            own = words.where(words.columns == at)
            used, firsts = np.unique(own.codes, return_index=True)
            spelled = zip(own.texts.gather(used).to_list(), sample.codes[own.rows[firsts], column.slot], strict=True)
            codes[column.name] = {label: code for code, label in enumerate(column.labels)} | dict(spelled)
        columns.append(column)
    numeric = np.array([places[column.name] for column in columns if column.kind == "number"])
    labelled = tuple(places[column.name] for column in columns if column.kind != "number")
    least = survey.least_positive[numeric]
    return Schema(sample.name, tuple(columns), numeric, labelled, codes, least, reading.options, reading.found.decimal)
