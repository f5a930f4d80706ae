"""The rules on the scree plot, and the curve of cross-validation."""

import numpy as np

from eigenlens_engine.components import pca_kept
from eigenlens_engine.components.resampling import FEWEST_ROWS
from eigenlens_engine.core.errors import DataError
from eigenlens_engine.core.figure import Axis, Bars, Colour, Curve, Figure, Guide, Layer
from eigenlens_engine.figures.marks import NEUTRALS
from eigenlens_engine.methods.pca.retention.stages import retention
from eigenlens_engine.stages import Run

_FEWEST_SHOWN = 15
_HIGHEST_ERROR = 1.5


def rules_figure(run: Run) -> Figure:
    advice, n_kept = retention(run), pca_kept(run).n_components
    fit, parallel = advice.fit, advice.parallel
    counts = {rule.key: rule.count for rule in advice.rules if rule.count is not None}
    n_shown = min(max(*counts.values(), n_kept, _FEWEST_SHOWN - 3) + 3, len(fit.spectrum))
    numbers, shares = np.arange(1, n_shown + 1), fit.spectrum[:n_shown] / fit.total_variance

    def curve(variances: np.ndarray, colour: int, name: str, dashed: bool = False) -> Curve:
        shown = variances[:n_shown] / fit.total_variance
        return Curve(numbers[: len(shown)], shown, colour, name, dashed=dashed, markers=not dashed)

    def cut(place: float, colour: Colour, name: str) -> Curve:
        """Named in the legend, since rules that agree would write over each other."""
        return Curve([place, place], [0, shares[0]], colour, name, dashed=True, width=1.2)

    def describe(place: int) -> str:
        return f"PC{place + 1}: variance {fit.spectrum[place]:.4g}, {shares[place]:.1%}"

    layers: list[Layer] = [
        Bars(shares, numbers, [NEUTRALS[0] if number <= n_kept else "line" for number in numbers], describe=describe),
        curve(advice.stick, 2, f"broken stick keeps {counts['broken_stick']}", dashed=True),
        curve(np.full(n_shown, advice.average), 3, f"Kaiser keeps {counts['kaiser']}", dashed=True),
        curve(parallel.threshold, 5, f"parallel analysis keeps {parallel.count}"),
        Guide(n_kept + 0.5, f"keep {n_kept}", colour="ink", drag_limits=(1, n_shown + 0.5)),
        cut(counts["variance"] + 0.42, "muted", f"variance target keeps {counts['variance']}"),
    ]
    if parallel.notices:
        layers.append(curve(parallel.observed, 4, "shares in the parallel analysis"))
    if advice.cellwise:
        layers.append(cut(advice.cellwise.count + 0.58, 6, f"cross-validation keeps {advice.cellwise.count}"))
    across = Axis("Component", limits=(0.3, n_shown + 0.7), whole=True)
    return Figure(
        "Scree plot: a rule keeps the bars above its line", across, Axis("Share of variance", percent=True), layers
    )


def validation_figure(run: Run) -> Figure:
    found = retention(run).cellwise
    if found is None:
        raise DataError(f"Cross-validation needs at least {FEWEST_ROWS} independent rows and two features.")
    error, spread = found.error, found.standard_error
    curve = Curve(np.arange(len(error)), error, 6, markers=True, band=(error - spread, error + spread))
    # Too many components can predict absurdly badly, which would flatten the part that matters.
    up = Axis("Error, relative to guessing the mean", limits=(0, min(error.max() * 1.1, _HIGHEST_ERROR)), percent=True)
    chosen = Guide(found.count, f"keeps {found.count}", colour=6)
    return Figure("Predicting left-out values", Axis("Components", whole=True), up, [curve, chosen])
