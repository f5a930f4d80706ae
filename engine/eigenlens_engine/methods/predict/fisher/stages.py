"""The stages of Fisher's discriminant: the fit on all rows, and its accuracy on rows that it has not seen."""

from dataclasses import dataclass

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.dataset import Dataset
from eigenlens_engine.core.errors import DataError, LimitError
from eigenlens_engine.core.notices import Fix, Notice, counted, listed
from eigenlens_engine.maths.lda import LdaModel, fit_lda
from eigenlens_engine.maths.sampling import sample_notices, sampled_rows
from eigenlens_engine.prepare.chosen import ChosenFeatures, chosen_features
from eigenlens_engine.prepare.preparer import fit_preparer
from eigenlens_engine.prepare.stages import prepared
from eigenlens_engine.sources.loading import is_streamed
from eigenlens_engine.stages import Run, stage
from eigenlens_engine.validate.folds import Split, Target, labelled_rows, make_folds

MOST_LEFT_OUT_ROWS = 2000
_MOST_VALIDATED_CELLS = 10_000_000
_FEWEST_VALIDATED_ROWS = 5000


@dataclass(frozen=True, eq=False)
class LdaInput:
    """The rows that have a class."""

    table: ChosenFeatures
    target: Target
    rows: Ints  # their positions among the rows of the PCA


@dataclass(frozen=True, eq=False)
class Validation:
    scheme: str  # "5-fold cross-validation"
    confusion: Ints  # true classes by predicted classes
    rows: Ints  # the positions of the rows that were tested
    predicted: Ints

    @property
    def accuracy(self) -> float:
        return float(np.trace(self.confusion) / self.confusion.sum())

    @property
    def balanced_accuracy(self) -> float:
        sizes = self.confusion.sum(axis=1)
        return float(np.mean(np.diag(self.confusion)[sizes > 0] / sizes[sizes > 0]))

    @property
    def baseline(self) -> float:
        """The accuracy of always naming the largest class."""
        return float(self.confusion.sum(axis=1).max() / self.confusion.sum())


@stage
def lda_input(run: Run) -> LdaInput:
    given = chosen_features(run)
    labelled = labelled_rows(given.data, "Fisher's discriminant")
    if not labelled.target.is_class:
        raise DataError(
            f"Fisher's discriminant separates classes, but the target “{labelled.target.name}” holds amounts. "
            "Choose a target of classes."
        )
    run.note(*labelled.notices)
    values = given.values if len(labelled.rows) == len(given.values) else given.values[labelled.rows]
    target = labelled.target
    if is_streamed(run):
        from eigenlens_engine.validate.streamed_folds import targets_of

        target = targets_of(run).of(labelled.data)  # with the classes that the sample lacks
    return LdaInput(ChosenFeatures(labelled.data, values, given.features, given.units), target, labelled.rows)


@stage
def lda_fit(run: Run) -> LdaModel:
    given, asked = lda_input(run), run.read(lambda recipe: recipe.lda.shrinkage)
    values, target = given.table.values, given.target
    if is_streamed(run):
        from eigenlens_engine.methods.predict.fisher.streamed import whole_lda

        model = whole_lda(run, asked)
    else:
        model = fit_lda(values, target.values, len(target.labels), asked, run.progress)
    if not len(model.coefficients):
        raise DataError(f"The classes of “{target.name}” have the same mean in every feature, so no line parts them.")
    if model.shrinkage and not asked:
        rows = counted(int(model.counts.sum()), "row")
        text = (
            f"{rows} are too few for {counted(values.shape[1], 'feature')}, so the covariance "
            f"is shrunk by {model.shrinkage:.2g}. Even noise then looks separated: go by the cross-validated accuracy."
        )
        run.note(Notice("lda-shrinkage", text, "warning"))
    if model.is_perfect:
        names = [given.table.features[place] for place in np.flatnonzero(model.perfect)]
        subject = f"{listed(names)} {'varies' if len(names) == 1 else 'vary'}" if names else "A mix of features varies"
        text = (
            f"{subject} only between the classes, not within them: a perfect separator, regularised to keep its "
            "weight finite. Check that it is not the class in disguise."
        )
        run.note(Notice("perfect-separator", text, "warning"))
    return model


@stage
def lda_scores(run: Run) -> Floats:
    return lda_fit(run).transform(lda_input(run).table.values, run.progress)


@stage
def training_accuracy(run: Run) -> float:
    if is_streamed(run):
        from eigenlens_engine.methods.predict.fisher.streamed import whole_training_accuracy

        return whole_training_accuracy(run)
    return float(np.mean(lda_fit(run).classify(lda_scores(run)) == lda_input(run).target.values))


@stage
def lda_validation(run: Run) -> Validation:
    given = lda_input(run)
    n_rows, n_classes = len(given.rows), len(given.target.labels)
    rows = sampled_rows(n_rows, max(_MOST_VALIDATED_CELLS // len(given.table.data.features), _FEWEST_VALIDATED_ROWS))
    subset = set(run.read(lambda recipe: recipe.pca.features)).intersection(given.table.features)
    if 0 < len(subset) < len(prepared(run).features):
        text = (
            "If these features were chosen by looking at all rows, this accuracy is optimistic. "
            "Validate on the Feature selection tab, which chooses again in each fold."
        )
        if np.ptp(given.target.class_sizes):
            text += " It also weighs the classes equally, where this page goes by their sizes."
        run.note(Notice("optimistic-accuracy", text, "warning"))
    if is_streamed(run):
        from eigenlens_engine.methods.predict.fisher.streamed import whole_validation

        return whole_validation(run)
    run.note(*sample_notices("The accuracy", len(rows), n_rows))
    scheme, splits = _splits(run, given.target.take(rows))
    predicted = np.empty(len(rows), dtype=np.intp)
    for number, (training, test) in enumerate(splits):
        run.progress(number / len(splits), "Cross-validating")
        data, known = given.table.data, rows[training]
        predicted[test] = _predictions(run, data.take(known), given.target.take(known), data.take(rows[test]), subset)
    pairs = given.target.values[rows].astype(np.intp) * n_classes + predicted
    return Validation(scheme, np.bincount(pairs, minlength=n_classes**2).reshape(n_classes, -1), rows, predicted)


def confused_row_ids(run: Run, true: int, named: int) -> Ints:
    """The rows in one cell of the confusion matrix."""
    given, validation = lda_input(run), lda_validation(run)
    in_cell = (given.target.values[validation.rows] == true) & (validation.predicted == named)
    return given.table.data.row_ids[validation.rows[in_cell]]


def _splits(run: Run, target: Target) -> tuple[str, tuple[Split, ...]]:
    if not run.read(lambda recipe: recipe.lda.leave_one_out):
        folds = make_folds(target, run.read(lambda recipe: recipe.lda.folds))
        run.note(*folds.notices)
        return f"{len(folds.splits)}-fold cross-validation", folds.splits
    rows = np.arange(len(target.values))
    if len(rows) > MOST_LEFT_OUT_ROWS:
        raise LimitError(
            f"Leave-one-out refits once a row, and is limited to {MOST_LEFT_OUT_ROWS:,} rows. Use folds.",
            fix=Fix("Use folds", (("lda.leave_one_out", False),)),
        )
    return "leave-one-out", tuple((np.delete(rows, row), rows[row : row + 1]) for row in rows)


def _predictions(run: Run, training: Dataset, target: Target, test: Dataset, subset: set[str]) -> Ints:
    """Everything that is learnt, the preparation included, is learnt from `training` alone."""
    settings, shrinkage = run.read(lambda recipe: (recipe.preparation, recipe.lda.shrinkage))
    commonest = np.full(test.n_samples, np.argmax(target.class_sizes))

    def progress(share: float | None, activity: str) -> None:
        run.progress(None, "")

    try:
        preparer = fit_preparer(training, settings, progress)
        columns = [place for place, name in enumerate(preparer.features) if not subset or name in subset]
    except DataError:
        columns = []
    if not columns:
        run.note(Notice("fold-without-features", "In some folds no feature varies, so the largest class is named."))
        return commonest
    chosen = columns if subset else slice(None)
    values = preparer.transform(training, progress)[:, chosen]
    model = fit_lda(values, target.values, len(target.labels), shrinkage, progress)
    return model.classify(model.transform(preparer.transform(test, progress)[:, chosen]))
