"""Whether a table describes the samples of a matrix, its features, or neither."""

import re
from dataclasses import dataclass, replace

import numpy as np

from eigenlens_engine.core.dataset import Dataset
from eigenlens_engine.formats.reading import choices_in, is_question
from eigenlens_engine.settings.source import Source
from eigenlens_engine.settings.study import Sheet, Study
from eigenlens_engine.sources.sheets.features import label_column
from eigenlens_engine.sources.sheets.keys import Link, feature_link, row_link
from eigenlens_engine.sources.sheets.reading import is_transposed

_MOST_NUMERIC_COLUMNS = 20  # with more and no words, a table is a second block of measurements
_OF_SAMPLES = re.compile(r"sample|meta(?!bol)|pheno|design|coldata|clinical|file|site|subject|patient|env", re.I)
_OF_FEATURES = re.compile(r"feature|gene|probe|metabol|compound|protein|peak|otu|asv|tax|variable|rowdata", re.I)


@dataclass(frozen=True, eq=False)
class Candidate:
    sheet: Sheet
    table: Dataset


def sorted_out(source: Source, data: Dataset, study: Study, candidates: list[Candidate]) -> tuple[Source, Study]:
    """One sheet may describe the rows, and one the columns."""
    of_rows = of_columns = None
    votes = 0  # for the rows being the samples
    for one in candidates:
        if not could_describe(one.table) or is_alike(one.table, data):
            continue
        if not of_rows and (link := row_link(data, one.table)) and _is_enough(link, data.n_samples):
            of_rows, votes = one.sheet, votes + _leaning(link)
        elif not of_columns and (link := feature_link(data, one.table)) and _describes_columns(link, data):
            of_columns, votes = one.sheet, votes - _leaning(link)
    if votes < 0 and source.options.transpose is None:
        source, of_rows, of_columns = turned(source, data), of_columns, of_rows
    elif of_rows:
        source = settled(source, data)
    return source, replace(study, samples=study.samples or of_rows, features=study.features or of_columns)


def _is_enough(link: Link, n_names: int) -> bool:
    return link.share >= 0.5 or link.share * n_names >= max(0.5 * link.table.n_samples, 3)


def _describes_columns(link: Link, data: Dataset) -> bool:
    """A further batch of a matrix with its features in rows has the same ids too, and the same words beside them."""
    table = link.table
    has_own_words = any(one.code == "variable-descriptions" for one in data.notices) or any(
        c.title for c in data.features
    )
    is_batch = not has_words(table) or (has_own_words and table.numbers.shape[1] > 2 * (table.codes.shape[1] - 1))
    return _is_enough(link, len(data.features)) and (_leaning(link) > 0 or not is_batch)


def _leaning(link: Link) -> int:
    """Above 0 for a sheet of samples, and below for one of features."""
    for text in (link.key.name, link.table.name.removeprefix("the sheet")):
        if leaning := bool(_OF_SAMPLES.search(text)) - bool(_OF_FEATURES.search(text)):
            return leaning
    has_classes = any(column.role == "target" and column.is_categorical for column in link.table.columns)
    return int(has_classes and not label_column(link, None))


def weight(table: Dataset) -> float:
    n_numbers = np.count_nonzero(~np.isnan(table.numbers))
    return float(n_numbers * (table.numbers.shape[1] / len(table.columns)) ** 2)


def has_words(table: Dataset) -> bool:
    """Besides its ids."""
    return table.codes.shape[1] > 1 or any(column.kind == "category" for column in table.columns)


def is_stranger(table: Dataset, data: Dataset) -> bool:
    return has_words(table) and not feature_link(data, table)


def could_describe(table: Dataset) -> bool:
    return len(table.columns) > 1 and (has_words(table) or table.numbers.shape[1] <= _MOST_NUMERIC_COLUMNS)


def is_alike(table: Dataset, data: Dataset) -> bool:
    """Whether it is more of the same, such as a second batch or the normalised values."""
    own = {name.casefold() for name in table.by_name}
    names = [column.name for column in data.features]
    if is_transposed(data) and data.identifier:
        names += data.groups(data.identifier).labels
    n_shared = len(own.intersection(name.casefold() for name in names))
    return 2 * n_shared >= len(data.features) or (n_shared > 2 and 2 * n_shared >= table.numbers.shape[1])


def turned(source: Source, data: Dataset) -> Source:
    return replace(source, options=replace(source.options, transpose=not is_transposed(data)))


def settled(source: Source, data: Dataset) -> Source:
    """The sheet has answered the reader's question of which way round the table lies."""
    asked = any(one.fix and is_question(one) and "transpose" in choices_in(one.fix) for one in data.notices)
    return replace(source, options=replace(source.options, transpose=is_transposed(data))) if asked else source
