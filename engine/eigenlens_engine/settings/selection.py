"""The choices of feature selection."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from eigenlens_engine.core.options import NAMES_COLUMN
from eigenlens_engine.settings.source import Source

Measure = Literal["pearson", "spearman", "f", "mi"]
MrmrForm = Literal["mrmr", "mid", "miq"]
Strategy = Literal["forward", "backward", "exhaustive"]
ModelRanking = Literal["vip", "lasso", "elastic-net"]
Method = Literal[MrmrForm, Measure, Strategy, ModelRanking]
Relevance = Literal["f", "forest", "ks"]
Estimator = Literal["linear", "logistic", "neighbours", "forest"]  # linear is LDA or least squares, by the target
CriterionName = Literal[Estimator, "cross-entropy", "mdl", "mi"]

MEASURE_TITLES: dict[Measure, str] = {"pearson": "Pearson r", "spearman": "Spearman ρ", "f": "F", "mi": "MI (bits)"}
METHOD_TITLES: dict[Method, str] = {
    "mrmr": "mRMR",
    "mid": "mRMR (MID)",
    "miq": "mRMR (MIQ)",
    "pearson": "Pearson ranking",
    "spearman": "Spearman ranking",
    "f": "F ranking",
    "mi": "Mutual-information ranking",
    "vip": "VIP ranking",
    "lasso": "Lasso",
    "elastic-net": "Elastic net",
    "forward": "Forward search",
    "backward": "Backward search",
    "exhaustive": "Exhaustive search",
}


@dataclass(frozen=True)
class SearchSettings:
    criterion: CriterionName = "linear"
    shortlist: int | None = None  # search among this many features with the highest F; None leaves it to the search


@dataclass(frozen=True)
class ValidationSettings:
    estimator: Estimator = "linear"
    folds: int = 5
    seed: int = 0
    permutations: int = 99
    repeats: int = 1  # 0 is as many as are quick, which is how the window starts


@dataclass(frozen=True)
class ShiftSettings:
    """The other side of the comparison: a second file, or else the rows that a column marks."""

    source: Source | None = None
    column: Annotated[str | None, NAMES_COLUMN] = None
    threshold: float = 0.1  # the distance from which a feature disagrees


@dataclass(frozen=True)
class SelectionSettings:
    method: Method = "mrmr"  # the one whose picks are validated, exported and reported
    k: int = 10
    forced_in: Annotated[tuple[str, ...], NAMES_COLUMN] = ()
    forced_out: Annotated[tuple[str, ...], NAMES_COLUMN] = ()
    annotations: bool = (
        True  # whether categories that were guessed to be annotations compete; the window starts without
    )
    # What the page of each family of methods shows, whichever method is validated.
    measure: Measure = "f"
    form: MrmrForm = "mrmr"
    strategy: Strategy = "forward"
    model: ModelRanking = "vip"
    relevance: Relevance = "f"
    components: int = 2  # of the PLS model behind VIP
    intervals: int = 20  # into which a spectrum is divided
    correlated: float = 0.9  # the |r| from which features form a group
    search: SearchSettings = field(default_factory=SearchSettings)
    validation: ValidationSettings = field(default_factory=ValidationSettings)
    shift: ShiftSettings = field(default_factory=ShiftSettings)
