"""The stage that adds the derived columns."""

from functools import partial

from eigenlens_engine.core.dataset import Dataset
from eigenlens_engine.core.errors import LimitError, SettingsError
from eigenlens_engine.core.notices import Fix
from eigenlens_engine.core.rows import Rows
from eigenlens_engine.edits import forgetting
from eigenlens_engine.recipe import Recipe
from eigenlens_engine.sources.derived.columns import DerivationError, with_dependants, with_derived
from eigenlens_engine.sources.sheets.stages import study_rows
from eigenlens_engine.sources.texts.table import with_text_features
from eigenlens_engine.stages import Run, stage


@stage
def derived_rows(run: Run) -> Rows[Dataset]:
    rows, derived = study_rows(run), run.read(lambda recipe: recipe.derived)
    data = with_text_features(run, rows.sample)
    try:
        data = with_derived(data, derived, run.progress)
    except DerivationError as error:
        name = error.column
        changes = run.read(lambda recipe: removing(recipe, name))
        raise SettingsError(str(error), fix=Fix("Remove the column", tuple(changes.items()))) from None
    run.note(*data.notices)
    has_texts = run.read(lambda recipe: recipe.text.column)
    return rows.map(_refuse_texts if has_texts else partial(with_derived, derived=derived), data)


def derived_table(run: Run) -> Dataset:
    return derived_rows(run).sample


def _refuse_texts(chunk: Dataset) -> Dataset:
    raise LimitError(
        "Features of texts cannot be streamed. Do without them, or raise the memory limit.",
        fix=Fix("Do without them", (("text.column", None),)),
    )


def removing(recipe: Recipe, name: str) -> dict[str, object]:
    """The changes that remove a derived column, those built on it, and every choice that names one of them."""
    return forgetting(recipe, with_dependants(recipe.derived, name))
