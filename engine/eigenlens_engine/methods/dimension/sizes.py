"""The stages of the data budget: the instrument's, and the open data's size before and after reduction."""

from dataclasses import dataclass

from eigenlens_engine.components import pca_kept
from eigenlens_engine.core.notices import counted
from eigenlens_engine.maths.data_budget import Budget, budget_of, reduction_text
from eigenlens_engine.methods.dimension.points import overlay
from eigenlens_engine.prepare.stages import prepared
from eigenlens_engine.sources.camera.stages import step_sizes
from eigenlens_engine.sources.current import open_source
from eigenlens_engine.sources.texts.stages import text_bytes
from eigenlens_engine.stages import Run, stage

_NUMBER_BYTES = 8


@dataclass(frozen=True)
class OwnSizes:
    steps: tuple[tuple[str, int], ...]  # names and bytes, from the raw data to the most reduced
    variance: float  # the share that the last step keeps

    @property
    def reduction(self) -> float:
        return self.steps[0][1] / self.steps[-1][1]


@dataclass(frozen=True)
class DataBudget:
    budget: Budget
    own: OwnSizes | None

    @property
    def sentence(self) -> str:
        if self.own is None:
            return self.budget.sentence
        change = f"shrinks {reduction_text(self.own.reduction)}" if self.own.reduction > 1 else "does not shrink"
        kept = f"{self.own.variance:.0%} of the features' variance"
        return f"{self.budget.sentence} Your data {change} on the way to the components that keep {kept}."


@stage
def own_sizes(run: Run) -> OwnSizes:
    n_rows, n_features = prepared(run).values.shape
    kind, kept = open_source(run).kind, pca_kept(run)
    steps = list(step_sizes(run)[:-1]) if kind == "camera" else [("Texts", text_bytes(run))] if kind == "texts" else []
    steps.append((counted(n_features, "feature"), n_rows * n_features * _NUMBER_BYTES))
    if len(kept.mean) < n_features:
        steps.append((f"{len(kept.mean):,} selected", n_rows * len(kept.mean) * _NUMBER_BYTES))
    # Scores mean nothing without the loadings, means and scales that lead back to the features.
    numbers = n_rows * kept.n_components + kept.components.size + 2 * len(kept.mean)
    steps.append((counted(kept.n_components, "component"), numbers * _NUMBER_BYTES))
    return OwnSizes(tuple(steps), float(kept.explained_variance_ratio.sum()))


def instrument_budget(run: Run) -> Budget:
    return budget_of(run.read(lambda recipe: recipe.dimension.budget))


def data_budget(run: Run) -> DataBudget:
    return DataBudget(instrument_budget(run), overlay(run, own_sizes))
