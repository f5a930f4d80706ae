"""Five rules for the number of components, and one recommendation."""

from dataclasses import dataclass

import numpy as np

from eigenlens_engine.components import count_reaching, parallel_count, pca_fit
from eigenlens_engine.components.parallel import ParallelAnalysis, leading_run
from eigenlens_engine.components.resampling import measured
from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.notices import Notice, counted
from eigenlens_engine.core.tables import ResultTable
from eigenlens_engine.maths.pca import PcaModel
from eigenlens_engine.methods.pca.retention.cellwise import CellwiseValidation, cellwise_validation
from eigenlens_engine.stages import Run, stage

_USELESS_ERROR = 0.95  # of the error of guessing the mean
_MOST_OF_THE_GAIN = 0.95


@dataclass(frozen=True)
class Rule:
    key: str
    name: str
    count: int | None  # None where the table is too small for the rule
    keeps: str


@dataclass(frozen=True, eq=False)
class Retention:
    fit: PcaModel
    parallel: ParallelAnalysis
    cellwise: CellwiseValidation | None
    average: float  # Kaiser's line
    stick: Floats  # the variances that a randomly broken stick would give
    rules: tuple[Rule, ...]

    @property
    def recommended(self) -> int:
        return self.parallel.count

    @property
    def sentence(self) -> str:
        count = self.recommended
        if count:
            share = self.fit.spectrum[:count].sum() / self.fit.total_variance
            they = "it stands" if count == 1 else "they stand"
            advice = (
                f"Keep {counted(count, 'component')}, with {share:.1%} of the variance: "
                f"{they} above what unrelated columns give by chance (parallel analysis)."
            )
        else:
            advice = "No component stands above what unrelated columns give by chance (parallel analysis)."
        if self.cellwise is None:
            return advice
        other, error = self.cellwise.count, self.cellwise.error
        if other and error[other] > _USELESS_ERROR:
            return f"{advice} In cross-validation, no number predicts a left-out value much better than its mean."
        if other == count:
            return f"{advice} Cross-validation agrees."
        if other > count:
            main = int(np.argmax(1 - error >= _MOST_OF_THE_GAIN * (1 - error[other])))
            gains = f"gains most from the first {main}, and " if count < main < other else ""
            return f"{advice} Cross-validation {gains}finds weaker structure up to {counted(other, 'component')}."
        enough = f"{other} enough" if other else "none that helps"
        return f"{advice} Cross-validation finds {enough} to predict a left-out value."


@stage
def cellwise_count(run: Run) -> CellwiseValidation | None:
    return cellwise_validation(measured(run), pca_fit(run), run.read(lambda recipe: recipe.pca.scale), run.progress)


@stage
def retention(run: Run) -> Retention:
    fit, parallel, cellwise = pca_fit(run), parallel_count(run), cellwise_count(run)
    target = run.read(lambda recipe: recipe.pca.variance_target)
    # Wide data has fewer components than columns, and only those share the variance.
    average = fit.total_variance / fit.most_components
    stick = average * np.cumsum(1 / np.arange(fit.most_components, 0, -1))[::-1][: len(fit.spectrum)]
    clearly = fit.spectrum * (1 - 1e-12)
    rules = (
        Rule("parallel", "Parallel analysis", parallel.count, "those above chance, at the 5% level"),
        Rule(
            "cross_validation", "Cross-validation", cellwise.count if cellwise else None, "the fewest that predict best"
        ),
        Rule("kaiser", "Kaiser", leading_run(clearly > average), "those above the average variance"),
        Rule("broken_stick", "Broken stick", leading_run(clearly > stick), "those above a random split"),
        Rule("variance", "Variance target", count_reaching(fit, target), f"the fewest that carry {target:.0%}"),
    )
    known = len(fit.spectrum)
    if known < fit.most_components and any(rule.count == known for rule in rules):
        text = f"Only the first {known} components were examined, so a count of {known} means at least that many."
        run.note(Notice("count-open-ended", text))
    return Retention(fit, parallel, cellwise, average, stick, rules)


def retention_table(run: Run) -> ResultTable:
    rules = retention(run).rules
    return ResultTable(
        "Suggested components",
        [
            ("rule", [rule.name for rule in rules]),
            ("components", [rule.count for rule in rules]),
            ("keeps", [rule.keeps for rule in rules]),
        ],
    )
