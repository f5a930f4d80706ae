"""The data restored from the kept components, and what is lost."""

from dataclasses import dataclass

import numpy as np

from eigenlens_engine.components import pca_fit, pca_kept
from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.figure import Axis, Curve, Figure, Guide
from eigenlens_engine.core.notices import counted
from eigenlens_engine.core.tables import ResultTable, row_columns
from eigenlens_engine.figures.by_feature import feature_figure
from eigenlens_engine.figures.spectrum import curve_axis
from eigenlens_engine.methods.pca.shares import share
from eigenlens_engine.methods.pca.stages import kept_scores
from eigenlens_engine.prepare.chosen import chosen_features
from eigenlens_engine.stages import Run, stage


@dataclass(frozen=True, eq=False)
class ReconstructionError:
    """Errors are root mean squares. A relative one is a share of the spread about the mean."""

    count: int
    by_count: Floats  # relative, with 0, 1, 2 ... components
    by_feature: Floats  # in each feature's own unit
    relative_by_feature: Floats
    stored_share: float  # the numbers in scores, loadings and means, over those in the table

    @property
    def sentence(self) -> str:
        return (
            f"From {counted(self.count, 'component')} the table is restored with an error of "
            f"{self.by_count[self.count]:.1%} of its spread, using {self.stored_share:.0%} as many numbers."
        )


@stage
def reconstruction_error(run: Run) -> ReconstructionError:
    fit, kept = pca_fit(run), pca_kept(run)
    n_rows, n_columns, count = kept.n_samples, len(kept.mean), kept.n_components
    left = 1 - np.concatenate([[0], np.cumsum(fit.explained_variance_ratio)])
    lost = kept.column_variance - kept.explained_variance @ kept.components**2
    relative = share(lost, kept.column_variance)
    # These are differences of sums, so what is left of a perfect fit is rounding.
    left, relative = (np.sqrt(np.where(shares > 1e-13, shares, 0)) for shares in (left, relative))
    spread = np.sqrt(kept.column_variance * (n_rows - 1) / n_rows) * kept.divisor
    stored = (count * (n_rows + n_columns) + n_columns) / (n_rows * n_columns)
    return ReconstructionError(count, left, relative * spread, relative, stored)


def restored_row(run: Run, row: int) -> tuple[Floats, Floats]:
    """One row as it is and as it is restored, in the original units."""
    kept, values = pca_kept(run), chosen_features(run).values[row : row + 1]
    return values[0], kept.inverse_transform(kept.transform(values))[0]


def reconstruction_error_table(run: Run) -> ResultTable:
    error, given = reconstruction_error(run), chosen_features(run)
    return ResultTable(
        "Reconstruction error",
        [
            ("feature", given.features),
            ("unit", given.units),
            ("RMS error", error.by_feature),
            ("share of spread", error.relative_by_feature),
        ],
    )


def reconstruction_table(run: Run) -> ResultTable:
    given, restored = chosen_features(run), pca_kept(run).inverse_transform(kept_scores(run))
    return ResultTable("Reconstruction", [*row_columns(given.data), *zip(given.features, restored.T, strict=True)])


def count_figure(run: Run) -> Figure:
    error = reconstruction_error(run)
    cut = Guide(error.count, f"keep {error.count}", colour="ink", drag_limits=(1, len(error.by_count) - 1))
    curve = Curve(np.arange(len(error.by_count)), error.by_count, markers=True)
    up = Axis("Error, as a share of the spread", limits=(0, 1.05), percent=True)
    return Figure("Error of the whole table", Axis("Components", whole=True), up, [curve, cut])


def error_figure(run: Run) -> Figure:
    series = {"": reconstruction_error(run).relative_by_feature}
    return feature_figure(run, "Error by feature", Axis("Error, as a share of its spread", percent=True), series, 13)


def row_figure(selected: Ints, run: Run) -> Figure:
    """The first of the selected rows, or of all."""
    data = chosen_features(run).data
    row = int(np.argmax(np.isin(data.row_ids, selected)))
    original, restored = restored_row(run, row)
    if curve_axis(run):
        label, series = "Value", {"original": original, "restored": restored, "difference": original - restored}
    else:
        # Bars of features in different units only compare once they are scaled.
        original, restored = map(pca_kept(run).scaled, (original, restored))
        label, series = "Value, centred and scaled as in the fit", {"original": original, "restored": restored}
    return feature_figure(run, data.row_name(row), Axis(label), series, 13)
