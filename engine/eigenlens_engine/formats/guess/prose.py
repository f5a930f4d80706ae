"""Finding the column of a table that holds texts."""

from eigenlens_engine.core.dataset import Column, Dataset

_FEWEST_WORDS = 3  # in the mean cell
_CELLS_LOOKED_AT = 200


def prose_column(data: Dataset) -> Column | None:
    """The wordiest column, if it reads like prose. Numbers that a wrong separator left in one cell do not."""
    wordiest = max((column for column in data.columns if column.kind in ("text", "category")), key=_words, default=None)
    return wordiest if wordiest and _words(wordiest) >= _FEWEST_WORDS else None


def _words(column: Column) -> float:
    some = column.labels[:: max(len(column.labels) // _CELLS_LOOKED_AT, 1)]
    words = [word for label in some for word in label.split()]
    return len(words) / len(some) if 2 * sum(word[0].isalpha() for word in words) > len(words) else 0
