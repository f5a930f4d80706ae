"""Which analyses belong to a recipe. The report, the tables and the script all hold these."""

from typing import Literal

from eigenlens_engine.methods.pca.new_data import has_new_rows
from eigenlens_engine.methods.selection.shift.stages import has_other_side
from eigenlens_engine.prepare.stages import full_table
from eigenlens_engine.sources.current import open_source
from eigenlens_engine.stages import Run

Analysis = Literal["texts", "camera", "eigenfaces", "pca", "new data", "discriminant", "selection", "shift"]


def analyses(run: Run) -> list[Analysis]:
    """It raises if the data cannot be read."""
    kind, target = open_source(run).kind, full_table(run).target
    if kind == "images":
        return ["eigenfaces"]
    applies: dict[Analysis, bool] = {
        "texts": kind == "texts" or bool(run.read(lambda recipe: recipe.text.column)),
        "camera": kind == "camera",
        "pca": True,
        "new data": has_new_rows(run),
        "discriminant": target is not None and target.is_categorical,
        "selection": target is not None,
        "shift": has_other_side(run),
    }
    return [analysis for analysis, is_held in applies.items() if is_held]
