"""What chance alone gives. Where rows come in groups, a group is what counts, is shuffled and is drawn."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.validate.folds import Folds, Target


@dataclass(frozen=True, eq=False)
class PermutationTest:
    observed: float
    shuffled: Floats

    @property
    def p(self) -> float:
        return (1 + int((self.shuffled >= self.observed - 1e-12).sum())) / (1 + len(self.shuffled))


def independent_rows(groups: Ints) -> float:
    """How many rows these are worth if those of a group are alike (Kish's effective size)."""
    return float(len(groups) ** 2 / (np.unique(groups, return_counts=True)[1] ** 2).sum())


def guessing(sizes: Floats) -> tuple[float, float]:
    """A guesser's balanced accuracy on classes with so many independent rows, and its standard error."""
    share = 1 / len(sizes)
    return share, float(share * np.sqrt((share * (1 - share) / sizes).sum()))


def chance(target: Target, folds: Folds) -> tuple[float, float]:
    """The `score` of a guesser, and its standard error."""
    values = target.values
    units = np.arange(len(values)) if folds.groups is None else folds.groups
    if target.is_class:
        return guessing(np.array([independent_rows(units[values == code]) for code in np.unique(values)]))
    errors = np.concatenate([values[test] - values[train].mean() for train, test in folds.splits])
    return float(1 - (errors**2).mean() / values.var()), 1 / independent_rows(units)


def shuffles(target: Target, folds: Folds, count: int, seed: int = 0) -> Iterator[Ints]:
    """For each shuffle, the row from which each row takes its target: `target.take(shuffle)`.

    They keep what the design fixes. Groups with one target each swap it; other groups are shuffled within; and rows
    with no groups stay in their stratified fold, which so keeps its class shares.
    """
    random, values = np.random.default_rng(seed), target.values
    units = firsts = np.arange(len(values))
    blocks = np.zeros(len(values), dtype=np.intp)
    if folds.groups is not None:
        _, group_firsts, members = np.unique(folds.groups, return_index=True, return_inverse=True)
        if (values == values[group_firsts][members]).all():
            units, firsts, blocks = members, group_firsts, blocks[: len(group_firsts)]
        else:
            blocks = members
    elif target.is_class and folds.repeats == 1 and len(folds.splits) < len(values):
        for number, (_, test) in enumerate(folds.splits):
            blocks[test] = number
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
