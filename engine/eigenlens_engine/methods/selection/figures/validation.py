"""The figures of validation."""

import numpy as np

from eigenlens_engine.core.figure import Axis, Bars, Curve, Figure, Guide, Layer, Points, histogram
from eigenlens_engine.methods.selection.distributions import Variable, counts_by_group
from eigenlens_engine.methods.selection.offered import every_feature
from eigenlens_engine.methods.selection.outputs import frequency_table
from eigenlens_engine.methods.selection.sentences import metric_title
from eigenlens_engine.methods.selection.validation.stages import Verdict, comparison, permutations
from eigenlens_engine.settings.selection import METHOD_TITLES
from eigenlens_engine.stages import Run

_K_AXIS = Axis("Number of features (K)", whole=True)
_MOST_BARS = 14
_LOWEST_SHOWN = -1  # an overfitted R² has no lower bound, and would flatten the rest of the plot


def curve_figure(result: Verdict) -> Figure:
    validation = result.validation
    honest, leaky, sizes = validation.honest, validation.leaky, np.arange(1, validation.depth + 1)
    target = result.design.target
    low, high = honest.scores - honest.spread, np.minimum(honest.scores + honest.spread, 1)

    def describe(index: int) -> str:
        auc = "" if honest.auc is None else f"\nAUC {honest.auc[index]:.3f}"
        return f"K = {index + 1}: {honest.scores[index]:.3f}, SD {honest.spread[index]:.3f} over the folds{auc}"

    layers: list[Layer] = [
        Guide(validation.baseline, "chance", vertical=False),
        # Wider, so that it still shows where the honest curve lies on top of it.
        Curve(
            sizes,
            leaky,
            1,
            "leaky: picked once, on all rows",
            width=3.5,
            dashed=True,
            markers=validation.depth == 1,
        ),
        Curve(sizes, honest.scores, 0, "honest ± SD", markers=True, band=(low, high), describe=describe),
    ]
    if k := validation.suggested_k:
        layers.append(Points([k], [honest.scores[k - 1]], "good", size=16, name=f"suggested K = {k}", hollow=True))
    layers.append(Guide(result.k, f"K = {result.k}", colour="ink", drag_limits=(1, validation.depth)))
    bottom = max(min(low.min(), leaky.min(), validation.baseline), min(_LOWEST_SHOWN, honest.scores.max() - 1))
    limits = bottom - 0.06 * (1 - bottom), 1 + 0.1 * (1 - bottom)
    return Figure("Score on held-out rows", _K_AXIS, Axis(metric_title(target), limits=limits), layers)


def frequency_figure(result: Verdict) -> Figure:
    table = frequency_table(result)
    columns = [np.asarray(cells) for _, cells in table.columns]
    # The final picks get their bars first: one that no fold chose is the one to know about.
    shown = np.sort(np.argsort(columns[2] != "yes", kind="stable")[:_MOST_BARS])
    names, counts, is_picked = (cells[shown] for cells in columns)
    layers = [
        Bars(counts[places], places, 0 if answer == "yes" else "line", name, horizontal=True)
        for answer, name in (("yes", "final picks"), ("no", "others"))
        if len(places := np.flatnonzero(is_picked == answer))
    ]
    n_folds = len(result.design.folds.splits)
    title = "How often picked" + (f": {len(names)} of {table.n_rows:,}" if table.n_rows > len(names) else "")
    folds = Axis(f"Folds, of {n_folds}", limits=(0, n_folds + 0.1), whole=True)
    return Figure(title, folds, Axis(names=names.tolist()), layers)


def permutation_figure(run: Run) -> Figure:
    test, metric = permutations(run), metric_title(every_feature(run).target)
    edges, counts = counts_by_group(Variable(metric, "", test.shuffled), np.zeros(len(test.shuffled), dtype=int), 1)
    least, most = min(edges[0], test.observed), max(edges[-1], test.observed)
    limits = least - 0.08 * (most - least), most + 0.15 * (most - least)
    layers: list[Layer] = [histogram(edges, counts[0], "muted"), Guide(test.observed, "real", colour=0, dashed=False)]
    return Figure(f"Shuffled targets: p = {test.p:.2g}", Axis(metric, limits=limits), Axis("Count", whole=True), layers)


def comparison_figure(run: Run) -> Figure:
    verdicts = comparison(run)
    scores, spreads = np.array([(one.honest, one.spread) for one in verdicts]).T
    bars = Bars(
        scores, colour=0, horizontal=True, interval=(scores - spreads, np.minimum(scores + spreads, 1)), opacity=0.7
    )
    return Figure(
        "Methods on the same folds",
        Axis(f"{metric_title(verdicts[0].design.target)} ± SD"),
        Axis(names=[METHOD_TITLES[one.method] for one in verdicts]),
        [bars, Guide(verdicts[0].validation.baseline)],
    )
