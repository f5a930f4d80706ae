"""The stage that adds the derived columns."""

from functools import partial

from eigenlens_engine.core.dataset import Dataset
from eigenlens_engine.core.errors import LimitError, SettingsError
from eigenlens_engine.core.notices import Fix
from eigenlens_engine.core.rows import Rows
from eigenlens_engine.edits import forgetting
from eigenlens_engine.recipe import Recipe
from eigenlens_engine.sources.derived.columns import DerivationError, with_dependants, with_derived
from eigenlens_engine.sources.loading import source_rows, source_table
from eigenlens_engine.sources.texts.table import with_text_features
from eigenlens_engine.stages import Run, stage


@stage
def derived_table(run: Run) -> Dataset:
    data = with_text_features(run, source_table(run))
    try:
        return with_derived(data, run.read(lambda recipe: recipe.derived), run.progress)
    except DerivationError as error:
        name = error.column
        changes = run.read(lambda recipe: removing(recipe, name))
        raise SettingsError(str(error), fix=Fix("Remove the column", tuple(changes.items()))) from None


def derived_rows(run: Run) -> Rows[Dataset]:
    derive = partial(with_derived, derived=run.read(lambda recipe: recipe.derived))
    has_texts = run.read(lambda recipe: recipe.text.column)
    return source_rows(run).map(_refuse_texts if has_texts else derive, derived_table(run))


def _refuse_texts(chunk: Dataset) -> Dataset:
    raise LimitError(
        "Features of texts cannot be streamed. Do without them, or raise the memory limit.",
        fix=Fix("Do without them", (("text.column", None),)),
    )


def removing(recipe: Recipe, name: str) -> dict[str, object]:
    """The changes that remove a derived column, those built on it, and every choice that names one of them."""
    return forgetting(recipe, with_dependants(recipe.derived, name))
