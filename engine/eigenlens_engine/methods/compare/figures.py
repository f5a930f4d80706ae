"""The volcano plot, and the box plot of one feature."""

import numpy as np

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.dataset import Groups
from eigenlens_engine.core.figure import Axis, Curve, Figure, Guide, Labels, Layer, Points
from eigenlens_engine.core.names import feature_title
from eigenlens_engine.methods.compare.sides import classes, measured
from eigenlens_engine.methods.compare.stages import Comparison, comparison
from eigenlens_engine.picking.filters.significance import LEVEL
from eigenlens_engine.stages import Run

_LABELLED = 10
_MOST_BOXES = 6
_HALF_BOX = 0.3


def volcano_figure(run: Run) -> Figure:
    """Each layer of points has a place for every feature, in their order."""
    result = comparison(run)
    (first, second), p, change = result.sides.labels, result.tested.p, result.change
    edge = 1.1 * (np.abs(change[np.isfinite(change) & ~np.isnan(p)]).max(initial=0) or 1)
    x, y = np.where(np.isnan(p), np.nan, np.clip(change, -edge, edge)), -np.log10(np.maximum(p, 1e-300))
    top = result.order[: min(int(result.is_found.sum()), _LABELLED)]

    def describe(place: int) -> str:
        return f"{result.names[place]}\n{_summary(result, place)}"

    size = 7 if len(x) < 500 else 5
    layers: list[Layer] = [Points(np.where(result.is_found, np.nan, x), y, "muted", size=size - 1, describe=describe)]
    if result.is_found.any():
        labels, found = _coloured(run).labels, np.where(result.is_found, x, np.nan)
        higher = Groups(np.where(x > 0, labels.index(first), labels.index(second)), labels)
        layers.append(Points(found, y, higher, size=size, name="Higher in", describe=describe))
    if n_passing := int((result.tested.q < LEVEL).sum()):
        layers.append(Guide(-np.log10(LEVEL * n_passing / (~np.isnan(p)).sum()), f"q = {LEVEL}", vertical=False))
    if result.least_fold > 1:
        layers += [Guide(side * np.log2(result.least_fold)) for side in (-1, 1)]
    layers.append(Labels(x[top], y[top], [result.names[place] for place in top]))
    across = f"log₂ fold change, {first} / {second}" if result.fold else f"Difference, {first} − {second}"
    across += " (at the edge: 0 in one class)" if np.isinf(change[~np.isnan(p)]).any() else ""
    return Figure("Volcano plot", Axis(across, limits=(-1.15 * edge, 1.15 * edge)), Axis("−log₁₀ p"), layers)


def box_figure(run: Run, name: str | None = None) -> Figure:
    """Of the clearest feature, unless one is named. Where the classes are few, the others are shown too."""
    result, block, groups = comparison(run), measured(run), classes(run)
    place = result.names.index(name) if name is not None and name in result.names else int(result.order[0])
    pair = [groups.labels.index(label) for label in reversed(result.sides.labels)]
    shown = pair + [
        code for code in range(len(groups.labels)) if code not in pair and len(groups.labels) <= _MOST_BOXES
    ]
    slots = np.full(len(groups.labels) + 1, np.nan)
    slots[shown] = np.arange(len(shown))
    values, is_filled, at = block.values[:, place], block.filled[:, place], slots[groups.codes]
    x = at + np.random.default_rng(0).uniform(-0.6, 0.6, len(at)) * _HALF_BOX

    def describe(row: int) -> str:
        return f"{block.data.row_name(row)}: {values[row]:.4g}{' (filled in)' if is_filled[row] else ''}"

    layers: list[Layer] = []
    if result.sides.paired_by:
        ends = np.column_stack([side[:, place] for side in result.sides.values])
        strokes = np.column_stack([ends, np.full(len(ends), np.nan)]).ravel()
        layers.append(Curve(np.tile([1, 0, np.nan], len(ends)), strokes, "line", width=1))
        x = at
    layers += [_box(slot, own) for slot in range(len(shown)) if len(own := values[(at == slot) & ~np.isnan(values)])]
    ids = block.data.row_ids
    layers.append(
        Points(np.where(is_filled, np.nan, x), values, _coloured(run), row_ids=ids, describe=describe, legend=False)
    )
    if (is_filled & ~np.isnan(x)).any():
        filled = np.where(is_filled, x, np.nan)
        layers.append(Points(filled, values, "muted", name="filled in", row_ids=ids, describe=describe, hollow=True))
    names = Axis(names=[groups.labels[code] for code in shown], limits=(-0.6, len(shown) - 0.4))
    title, unit = result.names[place], block.units[place]
    return Figure(_summary(result, place), names, Axis(feature_title(title, unit), prepared=True), layers)


def _coloured(run: Run) -> Groups:
    """With the classes that have no row left, so that each keeps its colour."""
    data = measured(run).data
    return data.groups(data.required_target("Comparing groups"))


def _summary(result: Comparison, place: int) -> str:
    change, q = result.change[place], result.tested.q[place]
    if np.isnan(q):
        return "Not tested"
    size = f"Difference {result.difference[place]:.3g}".replace("-", "−")
    if result.fold and abs(change) < 1000:
        size = f"{2 ** abs(change):.3g}-fold {'higher' if change > 0 else 'lower'}"
    return f"{size}, q = {q:.2g}"


def _box(slot: int, values: Floats) -> Curve:
    """Quartiles and median, with whiskers to the last values within 1.5 box lengths."""
    low, median, high = np.quantile(values, [0.25, 0.5, 0.75])
    near = values[(values >= low - 1.5 * (high - low)) & (values <= high + 1.5 * (high - low))]
    left, right, lift = slot - _HALF_BOX, slot + _HALF_BOX, (np.nan, np.nan)
    corners = [
        (left, low),
        (right, low),
        (right, high),
        (left, high),
        (left, low),
        lift,
        (left, median),
        (right, median),
    ]
    corners += [lift, (slot, low), (slot, min(near.min(), low)), lift, (slot, high), (slot, max(near.max(), high))]
    x, y = np.array(corners).T
    return Curve(x, y, "ink", width=1.2)
