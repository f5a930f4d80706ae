"""Numbers from texts: lengths, and how often each word occurs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, get_args

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.errors import LimitError
from eigenlens_engine.core.progress import Progress, silent
from eigenlens_engine.settings.texts import Cleaning, Measure
from eigenlens_engine.sources.texts.cleaning import words_of

MEASURES: tuple[Measure, ...] = get_args(Measure)
MOST_CELLS = 200_000_000  # of the table of documents by words
# What is left of “don't” or “we've” once the apostrophe is gone.
_CONTRACTED = "aren couldn didn doesn don hadn hasn isn ll shouldn ve wasn weren wouldn"


@dataclass(frozen=True, eq=False)
class WordCounts:
    """A sparse table of documents by words, in the three arrays of the CSR layout."""

    words: Sequence[str]  # in alphabetical order
    word_lengths: Ints
    counts: Ints
    columns: Ints
    starts: Ints

    @property
    def matrix(self) -> Any:
        from scipy.sparse import csr_array

        return csr_array((self.counts, self.columns, self.starts), shape=(len(self.starts) - 1, len(self.words)))


def watched(texts: Sequence[str], progress: Progress, activity: str) -> Iterator[str]:
    for done, text in enumerate(texts):
        if done % 64 == 0 or len(text) > 100_000:
            progress(done / len(texts), activity)
        yield text


def lengths_of(bodies: Sequence[str], cleaning: Cleaning, progress: Progress = silent) -> Floats:
    """A row for each text and a column for each of MEASURES. A text without words has no mean word length."""
    found = np.empty((len(bodies), len(MEASURES)))
    bare = cleaning.punctuation and cleaning.bare_lengths
    for row, body in enumerate(watched(bodies, progress, "Measuring texts")):
        sizes = list(map(len, words_of(body, punctuation=bare, lower_case=False)))
        found[row] = len(sizes), max(sizes, default=0), sum(sizes) / len(sizes) if sizes else np.nan
    return found


def count_words(bodies: Sequence[str], cleaning: Cleaning, progress: Progress = silent) -> WordCounts:
    places: dict[str, int] = {}
    counts, columns, starts = [np.empty(0, np.int32)], [np.empty(0, np.int32)], [0]
    for body in watched(bodies, progress, "Counting words"):
        tally = Counter(words_of(body, punctuation=cleaning.punctuation, lower_case=cleaning.lower_case))
        columns.append(np.array([places.setdefault(word, len(places)) for word in tally], np.int32))
        counts.append(np.array(list(tally.values()), np.int32))
        starts.append(starts[-1] + len(tally))
    words = sorted(places)
    alphabetical = np.argsort([places[word] for word in words]).astype(np.int32)
    return WordCounts(
        words,
        np.array([len(word) for word in words], dtype=np.intp),
        np.concatenate(counts),
        alphabetical[np.concatenate(columns)],
        np.array(starts),
    )


def top_words(counted: WordCounts, rows: Ints, min_length: int, count: int) -> list[tuple[str, int]]:
    """The most frequent words of these documents; those of equal count in alphabetical order."""
    totals = counted.matrix[rows].sum(axis=0)
    allowed = np.flatnonzero((totals > 0) & (counted.word_lengths >= min_length))
    best = allowed[np.argsort(-totals[allowed], kind="stable")[:count]]
    return [(counted.words[place], int(totals[place])) for place in best]


def bag_of_words(counted: WordCounts, size: int, *, skip_common: bool, tfidf: bool) -> tuple[list[str], Floats]:
    """The words of two or more characters that occur in the most documents, and each document's counts or weights."""
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfTransformer

    matrix, common = counted.matrix, ENGLISH_STOP_WORDS.union(_CONTRACTED.split())
    spread = np.bincount(counted.columns, minlength=len(counted.words))
    # One character is a whole word in Chinese or Japanese, but only a stray letter or digit in ASCII.
    allowed = np.flatnonzero(
        [
            (len(word) > 1 or not word.isascii()) and not (skip_common and word.lower() in common)
            for word in counted.words
        ]
    )
    best = allowed[np.argsort(-spread[allowed], kind="stable")[:size]]
    if matrix.shape[0] * len(best) > MOST_CELLS:
        raise LimitError(
            f"{matrix.shape[0]:,} documents by {len(best):,} words is more than {MOST_CELLS:,} cells. "
            f"Keep at most {MOST_CELLS // matrix.shape[0]:,} words."
        )
    matrix = matrix[:, best].astype(np.float64)
    if tfidf and len(best):
        matrix = TfidfTransformer().fit_transform(matrix)
    return [counted.words[place] for place in best], matrix.toarray()
