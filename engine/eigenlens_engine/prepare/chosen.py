"""The prepared features that the methods work on: all, or a chosen few."""

import numpy as np

from eigenlens_engine.core.notices import Fix, Notice, counted, listed
from eigenlens_engine.prepare.block import Block
from eigenlens_engine.prepare.stages import prepared
from eigenlens_engine.stages import Run, stage

_ALL_FEATURES = Fix("Use all features", (("pca.features", ()),))
_CHOSEN = Notice(
    "chosen-optimistic",
    "The features were picked for the target on these very rows, so any separation or score here is optimistic; "
    "the Predict tab gives the honest one, picking them again in each fold.",
    rank="headline",
)


@stage
def chosen_features(run: Run) -> Block:
    """The prepared features, or those of them that were carried over from feature selection."""
    table = prepared(run)
    wanted = run.read(lambda recipe: recipe.pca.features)
    places = {name: place for place, name in enumerate(table.features)} if wanted else {}
    kept = [places[name] for name in wanted if name in places]
    if gone := [name for name in wanted if name not in places]:
        text = f"{counted(len(gone), 'chosen feature')} no longer among the features: {listed(gone)}."
        run.note(Notice("features-gone", text if kept else f"{text} All features are used.", "warning", _ALL_FEATURES))
    if len(kept) in (0, len(table.features)):
        return table
    chosen = table.keep(np.array(kept))
    text = f"Using {len(kept):,} of {counted(len(table.features), 'feature')}: {listed(chosen.features)}."
    run.note(Notice("feature-subset", text, fix=_ALL_FEATURES), _CHOSEN)
    return chosen
