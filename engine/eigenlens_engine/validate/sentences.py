"""What the methods text says of every cross-validation."""

import numpy as np

from eigenlens_engine.core.dataset import Dataset
from eigenlens_engine.core.notices import counted
from eigenlens_engine.sources.current import open_source
from eigenlens_engine.stages import Run


def refitting(run: Run) -> str:
    """Words become features when the texts are read, and so before any fold is made."""
    has_texts = open_source(run).kind == "texts" or run.read(lambda recipe: recipe.text.column)
    if not has_texts or (features := run.read(lambda recipe: recipe.text.features)) == "lengths":
        return "The preparation was refitted in each fold."
    learnt = "vocabulary and its weights were" if features == "tfidf" else "vocabulary was"
    return (
        f"The {learnt} learnt once from all texts, without the target; the rest of the preparation was refitted in "
        "each fold."
    )


def group_sizes_text(data: Dataset) -> str:
    """Empty where the rows are independent."""
    if data.together is None or (groups := data.group_codes()) is None:
        return ""
    sizes = np.bincount(groups)
    span = ("" if sizes.min() == sizes.max() else f"{sizes.min():,} to ") + counted(int(sizes.max()), data.row_noun)
    return f"Replicates (“{data.together.name}”: {counted(len(sizes), 'group')} of {span}) were kept in one fold."
