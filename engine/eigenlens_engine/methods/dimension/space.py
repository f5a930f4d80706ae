"""The stages of the empty-space page."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.errors import SettingsError
from eigenlens_engine.core.names import feature_title
from eigenlens_engine.core.notices import Notice, counted
from eigenlens_engine.methods.dimension import occupancy
from eigenlens_engine.methods.dimension.occupancy import bin_of, count_text, log_cells, share_text, unit_range
from eigenlens_engine.methods.dimension.points import checked, overlay, seeded
from eigenlens_engine.prepare.stages import prepared
from eigenlens_engine.settings.dimension import MOST_BINS, MOST_DIMENSIONS, MOST_POINTS
from eigenlens_engine.stages import Run, stage


@dataclass(frozen=True, eq=False)
class Histograms:
    line: Ints  # counts along x
    plane: Ints  # counts by y (rows) and x (columns)
    names: tuple[str, str] = ("x", "y")
    x_range: tuple[float, float] = (0.0, 1.0)
    y_range: tuple[float, float] = (0.0, 1.0)

    @property
    def line_share(self) -> float:
        return float(np.mean(self.line > 0))

    @property
    def plane_share(self) -> float:
        return float(np.mean(self.plane > 0))


@dataclass(frozen=True, eq=False)
class Filling:
    n_points: int
    occupied: Ints  # with 1, 2, ... dimensions
    log_cells: Floats

    @property
    def dimensions(self) -> Ints:
        return np.arange(1, len(self.occupied) + 1)

    @property
    def log_share(self) -> Floats:
        return np.log10(self.occupied) - self.log_cells

    @property
    def log_expected(self) -> Floats:
        return occupancy.log_expected_share(self.n_points, self.log_cells)


@dataclass(frozen=True, eq=False)
class EmptySpace:
    histograms: Histograms
    uniform: Filling
    own: Filling | None
    dimensions: int
    coverage: float
    log_needed: Floats

    @property
    def sentence(self) -> str:
        at, uniform = self.dimensions - 1, self.uniform
        sentence = (
            f"In {counted(self.dimensions, 'dimension')}, {counted(uniform.n_points, 'random point')} "
            f"{'fills' if uniform.n_points == 1 else 'fill'} {share_text(uniform.log_share[at])} "
            f"of {count_text(uniform.log_cells[at])} cells (expected: {share_text(uniform.log_expected[at])}). "
            f"Filling {self.coverage * 100:g}% takes {count_text(self.log_needed[at])} points."
        )
        if self.own is None:
            return sentence
        at = min(at, len(self.own.occupied) - 1)
        features = f"{at + 1:,} features" if at else "feature"
        rows = f"Your {self.own.n_points:,} rows"
        return f"{sentence} {rows} fill {share_text(self.own.log_share[at])} over their first {features}."


def _bins(run: Run) -> int:
    return checked("The number of bins", run.read(lambda recipe: recipe.dimension.space.bins), 2, MOST_BINS)


def _counts(line: Ints, x: Ints, y: Ints, bins: int) -> tuple[Ints, Ints]:
    return np.bincount(line, minlength=bins), np.bincount(y * bins + x, minlength=bins**2).reshape(bins, bins)


@stage
def uniform_filling(run: Run) -> tuple[Histograms, Filling]:
    """One generator gives the points on the line, then those in the plane, then the further axes of the latter."""
    count = checked("The number of samples", run.read(lambda recipe: recipe.dimension.space.samples), 1, MOST_POINTS)
    bins, rng = _bins(run), seeded(run)
    line = bin_of(rng.random(count), bins)
    x, y = bin_of(rng.random((count, 2)), bins).T

    def axes() -> Iterator[Ints]:
        yield from (x, y)
        while True:
            run.progress(None, "Filling the grid")
            yield bin_of(rng.random(count), bins)

    histograms = Histograms(*_counts(line, x, y, bins))
    occupied = occupancy.occupied_cells(axes(), count, bins, MOST_DIMENSIONS)
    occupied[0] = np.count_nonzero(histograms.line)
    return histograms, Filling(count, occupied, log_cells(bins, MOST_DIMENSIONS))


@stage
def own_filling(run: Run) -> Filling:
    """The features in the table's order, each cut into equal bins between its least and greatest value."""
    values, bins = prepared(run).values[:, :MOST_DIMENSIONS], _bins(run)
    n_rows, n_axes = values.shape

    def axes() -> Iterator[Ints]:
        for position, column in enumerate(values.T):
            run.progress(position / n_axes, "Filling the grid")
            yield bin_of(unit_range(column), bins)

    return Filling(n_rows, occupancy.occupied_cells(axes(), n_rows, bins, n_axes), log_cells(bins, n_axes))


@stage
def own_histograms(run: Run) -> Histograms:
    table, bins = prepared(run), _bins(run)
    wanted = run.read(lambda recipe: (recipe.dimension.space.x, recipe.dimension.space.y))
    usual = (table.features[0], table.features[min(1, len(table.features) - 1)])
    x_name, y_name = (name if name in table.features else other for name, other in zip(wanted, usual, strict=True))
    for name in wanted:
        if name and name not in table.features:
            run.note(Notice("not-a-feature", f"“{name}” is not among the prepared features, so another is shown."))
    places = [table.features.index(x_name), table.features.index(y_name)]
    pair = table.values[:, places]
    x, y = bin_of(unit_range(pair), bins).T
    x_range, y_range = ((float(column.min()), float(column.max())) for column in pair.T)
    x_title, y_title = (feature_title(table.features[place], table.units[place]) for place in places)
    return Histograms(*_counts(x, x, y, bins), (x_title, y_title), x_range, y_range)


def empty_space(run: Run) -> EmptySpace:
    settings = run.read(lambda recipe: recipe.dimension.space)
    dimensions = checked("The number of dimensions", settings.dimensions, 1, MOST_DIMENSIONS)
    if not 0 < settings.coverage < 1:
        raise SettingsError("The coverage must be above 0% and below 100%: no number of random points ensures 100%.")
    histograms, uniform = uniform_filling(run)
    if settings.histograms == "data":
        histograms = overlay(run, own_histograms) or histograms
    needed = occupancy.log_samples_needed(settings.coverage, uniform.log_cells)
    return EmptySpace(histograms, uniform, overlay(run, own_filling), dimensions, settings.coverage, needed)
