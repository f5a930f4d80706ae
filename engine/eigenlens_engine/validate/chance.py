"""What chance alone gives. Where rows come in groups, a group is what counts, is shuffled and is drawn."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.validate.folds import Folds, Target

LUCKY_ERRORS = 2.3  # more than a 5% test would take, since folds that share their training rows err together


@dataclass(frozen=True, eq=False)
class PermutationTest:
    observed: float
    shuffled: Floats

    @property
    def p(self) -> float:
        return (1 + int((self.shuffled >= self.observed - 1e-12).sum())) / (1 + len(self.shuffled))


def chance(target: Target, folds: Folds) -> tuple[float, float]:
    """The `score` of a guesser, and its standard error: the larger of those for a guess a row and a guess a group."""
    values, rows = target.values, np.arange(len(target.values))
    units = rows if folds.groups is None else folds.groups
    if target.is_class:
        return 1 / np.count_nonzero(target.class_sizes), max(_guessing_error(target, one) for one in (rows, units))
    errors = np.concatenate([values[test] - values[train].mean() for train, test in folds.splits])
    offsets = values - values.mean()
    inflation = max((np.bincount(units, offsets) ** 2).sum() / (offsets**2).sum(), 1)
    return float(1 - (errors**2).mean() / values.var()), float(inflation / len(values))


def overlap_widening(n_folds: int) -> float:
    """Folds share their training rows and so err together: Nadeau and Bengio's factor for a standard error."""
    return float(np.sqrt(1 + n_folds / (n_folds - 1)))


def _guessing_error(target: Target, units: Ints) -> float:
    """Of the balanced accuracy, if one class is drawn at random for each unit."""
    sizes, n_labels = target.class_sizes, len(target.labels)
    pairs, counts = np.unique(units.astype(np.int64) * n_labels + target.values, return_counts=True)
    gains, n_classes = counts / sizes[pairs % n_labels], np.count_nonzero(sizes)
    variance = (gains**2).sum() / n_classes - ((np.bincount(pairs // n_labels, gains) / n_classes) ** 2).sum()
    return float(np.sqrt(max(variance, 0)) / n_classes)


def shuffles(target: Target, folds: Folds, count: int, seed: int = 0, batches: Ints | None = None) -> Iterator[Ints]:
    """For each shuffle, the row from which each row takes its target: `target.take(shuffle)`.

    They keep what the design fixes. Groups with one target each swap it, and other groups are shuffled within. Rows
    and whole groups swap inside their stratified fold, which so keeps its class shares. `batches` hold whole groups,
    and are treated as groups are.
    """
    random, values = np.random.default_rng(seed), target.values
    units = firsts = np.arange(len(values))
    blocks = np.zeros(len(values), dtype=np.intp)
    levels = [level for level in (folds.groups, batches) if level is not None]
    for level in levels:
        _, group_firsts, members = np.unique(level, return_index=True, return_inverse=True)
        if (values != values[group_firsts][members]).any():
            blocks = members[firsts]
            break
        units, firsts, blocks = members, group_firsts, blocks[: len(group_firsts)]
    is_stratified = target.is_class and folds.repeats == 1 and len(folds.splits) < len(firsts)
    if is_stratified and batches is None and not blocks.any():
        # Shuffled across the folds, the classes would lose their balance, and the shuffles would score too low.
        for number, (_, test) in enumerate(folds.splits):
            blocks[units[test]] = number
    in_order = np.argsort(blocks, kind="stable")
    for _ in range(count):
        sources = np.empty_like(in_order)
        sources[in_order] = np.lexsort((random.random(len(blocks)), blocks))
        yield firsts[sources][units]


def bootstrap_draws(n_rows: int, groups: Ints | None, random: np.random.Generator) -> Iterator[Ints]:
    """Endless draws of rows with replacement, in which a group comes whole or not at all."""
    members = np.arange(n_rows) if groups is None else np.unique(groups, return_inverse=True)[1]
    n_units = int(members.max()) + 1
    while True:
        drawn = random.integers(n_units, size=n_units)
        yield drawn if groups is None else np.repeat(np.arange(n_rows), np.bincount(drawn, minlength=n_units)[members])
