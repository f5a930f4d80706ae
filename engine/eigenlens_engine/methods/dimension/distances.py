"""The stages of the distances page."""

from dataclasses import dataclass
from typing import get_args

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.errors import DataError
from eigenlens_engine.core.notices import Notice, counted
from eigenlens_engine.methods.dimension.concentration import (
    Concentration,
    accuracy_with_noise,
    ball_share,
    concentration,
    share_in_ball,
)
from eigenlens_engine.methods.dimension.occupancy import unit_range
from eigenlens_engine.methods.dimension.points import checked, log_steps, overlay, sampled_points, seeded
from eigenlens_engine.prepare.replicates.stages import kept_together
from eigenlens_engine.prepare.stages import prepared
from eigenlens_engine.settings.dimension import MOST_DIMENSIONS, Metric
from eigenlens_engine.stages import Run, stage

FEWEST_SAMPLES, MOST_SAMPLES = 20, 500
BALL_DIMENSIONS = 15
SHOWN_DIMENSIONS = (2, 10, 100, 1000)

_STEPS = np.union1d(log_steps(MOST_DIMENSIONS, 19), SHOWN_DIMENSIONS)
_NOISE_STEPS = np.array([0, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000])
_BALL_POINTS = 20_000
_CLASS_GAP = 4.0  # between the means of the two made-up classes, in standard deviations


@dataclass(frozen=True, eq=False)
class NoiseCurve:
    added: Ints
    accuracy: Floats
    baseline: float  # the largest class's share


@dataclass(frozen=True, eq=False)
class Distances:
    metric: Metric
    uniform: dict[Metric, Concentration]
    ball_exact: Floats  # with 1, 2, ... dimensions
    ball_simulated: Floats
    noise: NoiseCurve
    own: Concentration | None
    own_ball: Floats | None
    own_noise: NoiseCurve | None

    @property
    def sentence(self) -> str:
        uniform = self.uniform[self.metric]
        sentence = (
            f"Among random points, the nearest is {uniform.ratio[1]:.0%} as far as the farthest in 2 dimensions "
            f"and {uniform.ratio[-1]:.0%} in {uniform.dimensions[-1]:,}."
        )
        if self.own is None:
            return sentence
        return f"{sentence} In your {counted(self.own.dimensions[-1], 'feature')} it is {self.own.ratio[-1]:.0%}."


def _count(run: Run) -> int:
    count = run.read(lambda recipe: recipe.dimension.distances.samples)
    return checked("The number of samples", count, FEWEST_SAMPLES, MOST_SAMPLES)


@stage
def uniform_concentration(run: Run, metric: Metric) -> Concentration:
    # Centred on the origin, as the data is, or the cosine would measure the cube's offset.
    points = seeded(run).random((_count(run), MOST_DIMENSIONS)) - 0.5
    return concentration(points, _STEPS, metric, run.progress)


@stage
def own_concentration(run: Run) -> Concentration:
    values = sampled_points(run, _count(run), "Distances").values
    if len(values) < 3:
        raise DataError("Nearest and farthest differ only among three or more different rows.")
    metric = run.read(lambda recipe: recipe.dimension.distances.metric)
    return concentration(values, log_steps(values.shape[1]), metric, run.progress)


@stage
def simulated_ball(run: Run) -> Floats:
    return share_in_ball(seeded(run).random((_BALL_POINTS, BALL_DIMENSIONS)))


@stage
def own_ball(run: Run) -> Floats:
    return share_in_ball(unit_range(prepared(run).values[:, :BALL_DIMENSIONS]))


def _noise_curve(
    run: Run, values: Floats, classes: Ints, rng: np.random.Generator, groups: Ints | None = None
) -> NoiseCurve:
    accuracy = accuracy_with_noise(values, classes, _NOISE_STEPS, rng, run.progress, groups)
    return NoiseCurve(_NOISE_STEPS, accuracy, float(np.bincount(classes).max() / len(classes)))


@stage
def simulated_noise(run: Run) -> NoiseCurve:
    rng, classes = seeded(run), np.arange(_count(run)) % 2
    values = rng.standard_normal((len(classes), 2)) + (classes[:, None] - 0.5) * _CLASS_GAP / np.sqrt(2)
    return _noise_curve(run, values, classes, rng)


@stage
def own_noise(run: Run) -> NoiseCurve | None:
    data = prepared(run).data
    if data.target is not None and data.target.is_categorical:
        points = sampled_points(run, _count(run), "Distances")
        classes = data.groups(data.target).codes[points.rows]
        known = classes >= 0
        if len(np.unique(classes[known])) > 1:
            kept_together(run)
            groups = data.take(points.rows[known]).group_codes()
            return _noise_curve(run, points.values[known], classes[known], seeded(run), groups)
    run.note(Notice("no-classes", "To see how noise columns confuse your own classes, make a class column the target."))
    return None


def distances(run: Run) -> Distances:
    return Distances(
        run.read(lambda recipe: recipe.dimension.distances.metric),
        {metric: uniform_concentration(run, metric) for metric in get_args(Metric)},
        np.array([ball_share(count) for count in range(1, BALL_DIMENSIONS + 1)]),
        simulated_ball(run),
        simulated_noise(run),
        overlay(run, own_concentration),
        overlay(run, own_ball),
        overlay(run, own_noise),
    )
