"""The prepared features that the methods work on: all, or a chosen few."""

import numpy as np

from eigenlens_engine.core.notices import Fix, Notice, counted, listed
from eigenlens_engine.maths.distances import OF_AMOUNTS
from eigenlens_engine.prepare.block import Block
from eigenlens_engine.prepare.preparer import prepare
from eigenlens_engine.prepare.stages import Prepared, prepared, table_rows
from eigenlens_engine.settings.clusters import Distance
from eigenlens_engine.settings.pca import Scale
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


@stage
def with_constants(run: Run) -> Prepared:
    """The chosen features, for a method that sets a value against its row's total.

    A species that is the same everywhere makes all sites more alike, but the preparation leaves it out.
    """
    given, preparer = chosen_features(run), prepared(run).preparer
    if given.features == preparer.features and any(notice.code == "constant-columns" for notice in preparer.notices):
        settings = run.read(lambda recipe: recipe.preparation)
        preparer, rows = prepare(table_rows(run), settings, run.progress, spares_constants=True)
        if back := sorted(set(rows.sample.features) - set(given.features)):
            run.note(Notice("constants-counted", f"Constant columns still count in this method: {listed(back)}."))
        given = rows.sample
    return Prepared(given.data, given.values, given.features, given.units, preparer.only(given.features))


def compared_features(run: Run, distance: Distance, scale: Scale) -> Block:
    """Those that count in this distance between rows."""
    counts_constants = distance in OF_AMOUNTS or (distance == "correlation" and scale == "none")
    return with_constants(run) if counts_constants else chosen_features(run)


def constants_sentences(run: Run, distance: Distance, scale: Scale) -> list[str]:
    more = len(compared_features(run, distance, scale).features) > len(chosen_features(run).features)
    return ["Constant features other than zero still counted in these distances."] * more
