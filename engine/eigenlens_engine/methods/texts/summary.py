"""How the classes of texts differ, in their lengths and in their most frequent words."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.dataset import Dataset, Groups
from eigenlens_engine.core.errors import DataError, LimitError, SettingsError
from eigenlens_engine.core.notices import Notice, counted
from eigenlens_engine.prepare.stages import full_table, table
from eigenlens_engine.settings.texts import Measure
from eigenlens_engine.sources.texts.measures import MEASURES, top_words
from eigenlens_engine.sources.texts.stages import bodies, lengths, raw_texts, word_counts
from eigenlens_engine.stages import Run, stage

MOST_CLASSES = 1000
MOST_TOP_WORDS = 1000
_MOST_BINS = 40
_MOST_SHOWN = 20_000  # characters; laying out more would stall the window


@dataclass(frozen=True, eq=False)
class TextClass:
    name: str
    rows: Ints  # row ids, which are also positions among the texts
    quartiles: dict[Measure, Floats]  # lower, median, upper


@dataclass(frozen=True, eq=False)
class TopWords:
    words: list[tuple[str, int]]
    own: list[str]  # those that are in no other class's list


@dataclass(frozen=True, eq=False)
class LengthHistograms:
    measure: Measure
    edges: Floats
    bins: Ints  # for every text, or -1 if it takes no part or has no such length
    counts: Ints  # classes x bins
    clipped: bool  # whether the last bin also holds what lies beyond it


@dataclass(frozen=True)
class ShownDocument:
    name: str
    facts: str
    body: str
    original: str


def _groups(run: Run, data: Dataset) -> Groups:
    if data.target is None or not data.target.is_categorical:
        text = "The texts have no classes. Put them in a subfolder for each class, or make a class column the target."
        run.note(Notice("no-classes", text))
        return Groups(np.zeros(data.n_samples, dtype=np.intp), ("all",))
    groups = data.groups(data.target).present()
    if len(groups.labels) > MOST_CLASSES:
        found = f"“{data.target.name}” has {len(groups.labels):,} classes"
        raise LimitError(f"{found}, and at most {MOST_CLASSES:,} are compared. Choose another target.")
    if n_without := int(np.sum(groups.codes < 0)):
        run.note(Notice("no-class", f"{counted(n_without, 'document')} without a class left out of the comparison."))
    return groups


def _quartiles(values: Floats) -> Floats:
    known = values[~np.isnan(values)]
    return np.percentile(known, [25, 50, 75]) if len(known) else np.full(3, np.nan)


@stage
def text_classes(run: Run) -> list[TextClass]:
    measured, data = lengths(run), table(run)
    groups = _groups(run, data)
    if not np.any(groups.codes >= 0):
        raise DataError("No document is left to compare. Include the excluded rows again, or choose another target.")
    members = [data.row_ids[groups.codes == code] for code in range(len(groups.labels))]
    return [
        TextClass(name, rows, dict(zip(MEASURES, map(_quartiles, measured[rows].T), strict=True)))
        for name, rows in zip(groups.labels, members, strict=True)
    ]


@stage
def class_words(run: Run) -> list[TopWords]:
    """In the order of `text_classes`."""
    min_length, count = run.read(lambda recipe: (recipe.text.min_length, recipe.text.n_top))
    if not 1 <= count <= MOST_TOP_WORDS:
        raise SettingsError(f"From 1 to {MOST_TOP_WORDS:,} top words can be listed, not {count:,}.")
    classes, lists = text_classes(run), []
    for done, group in enumerate(classes):
        run.progress(done / len(classes), "Ranking words")
        lists.append(top_words(word_counts(run), group.rows, min_length, count))
    if not any(lists):
        run.note(Notice("no-top-words", f"No word has {min_length} or more characters. Lower the minimum length."))
    listings = Counter(word for words in lists for word, _ in words)
    return [TopWords(words, sorted(word for word, _ in words if listings[word] == 1)) for words in lists]


@stage
def length_histograms(run: Run) -> LengthHistograms:
    """On common bins. They end at a fence, or one very long text would squeeze all others into the first bin."""
    measure, classes = run.read(lambda recipe: recipe.text.measure), text_classes(run)
    values = lengths(run)[:, MEASURES.index(measure)]
    shown = np.nan_to_num(values[np.concatenate([group.rows for group in classes])])
    lower, upper, most = np.percentile(shown, [25, 75, 95])
    fence = max(most, upper + 3 * (upper - lower), *(np.nan_to_num(group.quartiles[measure][2]) for group in classes))
    top = min(fence, shown.max())
    if measure == "mean word length":
        low = np.floor(2 * np.min(shown, where=shown > 0, initial=top)) / 2
        edges = np.linspace(low, max(np.ceil(2 * top) / 2, low + 1), _MOST_BINS + 1)
    else:
        # Whole numbers: every bin holds equally many of them.
        width = np.ceil((top + 1) / _MOST_BINS)
        edges = np.arange(top // width + 2) * width - 0.5
    bins = np.where(np.isnan(values), -1, np.clip(np.digitize(values, edges) - 1, 0, len(edges) - 2))
    bins[~np.isin(np.arange(len(bins)), np.concatenate([group.rows for group in classes]))] = -1
    counts = np.array([np.bincount(bins[group.rows] + 1, minlength=len(edges))[1:] for group in classes])
    return LengthHistograms(measure, edges, bins, counts, bool(shown.max() > edges[-1]))


def shown_document(run: Run, row: int) -> ShownDocument:
    data = full_table(run)
    if row >= data.n_samples:
        raise DataError("The selected document is not among these texts. Click another.")
    count, longest, mean = lengths(run)[row]
    label = data.text(row, data.target) if data.target else ""
    facts = [label, counted(int(count), "word"), f"longest {longest:,.0f}, mean length {mean:.2f}" if count else ""]
    body, original = (
        text if len(text) <= _MOST_SHOWN else f"{text[:_MOST_SHOWN]}\n[and {len(text) - _MOST_SHOWN:,} more characters]"
        for text in (bodies(run)[row], raw_texts(run)[row])
    )
    return ShownDocument(data.row_name(row), " · ".join(filter(None, facts)), body, original)
