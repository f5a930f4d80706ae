"""MCA and FAMD: which columns take part, and their categories as 0/1 columns."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.dataset import Column, Dataset
from eigenlens_engine.core.errors import DataError
from eigenlens_engine.core.notices import Fix, Notice, counted, listed
from eigenlens_engine.maths.correspondence import Inertia, mixed_analysis, multiple_correspondence
from eigenlens_engine.methods.pca.relatives.solution import (
    Solution,
    check_size,
    column_coordinates,
    depth,
    exclusion,
    inertia_reading,
)
from eigenlens_engine.prepare.chosen import chosen_features
from eigenlens_engine.prepare.one_hot import MOST_LEVELS
from eigenlens_engine.prepare.preparer import Preparer
from eigenlens_engine.prepare.stages import prepared, table
from eigenlens_engine.settings.pca import choosing
from eigenlens_engine.sources.loading import source_table
from eigenlens_engine.stages import Run, stage

MOST_ANSWERS = 11  # a scale from 0 to 10
_NO_ANSWER = "(no answer)"
_SLIGHT, _DOMINANT = 0.05, 0.25  # of an axis


@dataclass(frozen=True)
class Question:
    name: str
    answers: tuple[str, ...]  # "" is a gap

    @classmethod
    def of(cls, data: Dataset, column: Column) -> "Question":
        groups = data.groups(column).present()
        return cls(column.name, (*groups.labels, *[""] * bool((groups.codes < 0).any())))

    @property
    def titles(self) -> list[str]:
        """An answer that repeats the question, such as "Not.work", needs no more."""
        name = self.name.casefold()
        says_it = [len(name) > 2 and name in answer.casefold() for answer in self.answers]
        return [
            answer if alone else f"{self.name}: {answer or _NO_ANSWER}"
            for answer, alone in zip(self.answers, says_it, strict=True)
        ]

    def indicators(self, data: Dataset) -> Floats:
        """NaN throughout for an answer that the fitted rows never gave."""
        groups, places = data.groups(data.column(self.name)), {text: at for at, text in enumerate(self.answers)}
        given = np.array([places.get(label, -1) for label in (*groups.labels, "")])[groups.codes, None]
        return np.where(given < 0, np.nan, given == np.arange(len(self.answers)))


@dataclass(frozen=True, eq=False)
class Coded:
    """A fit, and how its columns are made: any numbers first, then each question's answers."""

    data: Dataset
    numbers: Preparer | None
    questions: tuple[Question, ...]
    fit: Inertia

    @property
    def numeric(self) -> tuple[str, ...]:
        return self.numbers.features if self.numbers else ()

    @property
    def starts(self) -> Ints:
        """Where each variable's columns begin."""
        return np.cumsum([0, *[1] * len(self.numeric), *(len(one.answers) for one in self.questions)])[:-1]

    def place(self, data: Dataset) -> Floats:
        numbers = [self.numbers.transform(data)] if self.numbers else []
        return self.fit.place(np.hstack([*numbers, *(one.indicators(data) for one in self.questions)]))


def categories_solution(run: Run) -> Solution:
    found = coded(run)
    fit, features = found.fit, [*found.numeric, *(title for one in found.questions for title in one.titles)]
    is_point = np.arange(len(features)) >= len(found.numeric)
    if _is_mca(run):
        points = column_coordinates(fit)
    else:
        # A category lies at the centre of its rows.
        centres = fit.axes * fit.eigenvalues[: fit.axes.shape[1]] / fit.recoding.divisor[:, None]
        points = np.where(is_point[:, None], centres, fit.correlations)
    columns = frozenset([*found.numeric, *(one.name for one in found.questions)])
    reading = inertia_reading(run, fit, features, "Dim")
    return Solution(found.data, columns, reading, fit.eigenvalues, fit.scores, points, is_point, found.place, fit)


def _is_mca(run: Run) -> bool:
    return run.read(lambda recipe: recipe.pca.method == "mca")


@stage
def coded(run: Run) -> Coded:
    data, is_mca = table(run), _is_mca(run)
    questions = _questions(run, data, _mca_columns(run, data) if is_mca else _famd_columns(run, data))
    if is_mca and len(questions) < 2:
        raise DataError(
            f"MCA needs at least two features that hold categories, and there {'is one' if questions else 'are none'}. "
            "FAMD takes numbers and categories together.",
            Fix("Use FAMD", choosing("famd")) if questions else Fix("Use PCA", choosing("pca")),
        )
    if not questions:
        raise DataError(
            "FAMD is for numbers and categories together, and no feature holds categories that vary. Make such a "
            "column a feature on the Data tab. Of numbers alone, it is the same as PCA.",
            Fix("Use PCA", choosing("pca")),
        )
    numbers, blocks = None, []
    if not is_mca and not all(column.is_categorical for column in data.features):
        given, preparer = chosen_features(run), prepared(run).preparer
        run.retract(lambda notice: notice.code == "one-hot")
        numeric = set(preparer.numeric)
        if places := [at for at, name in enumerate(given.features) if name in numeric]:
            numbers, blocks = preparer.only([given.features[at] for at in places]), [given.values[:, places]]
    elif run.read(lambda recipe: any(use.on for use in recipe.preparation.steps)):
        run.note(Notice("steps-unused", "Categories are taken as they were read: no step that changes values applies."))
    n_numbers, n_answers = len(numbers.features) if numbers else 0, sum(len(one.answers) for one in questions)
    check_size(data.n_samples, n_numbers + n_answers, "columns and categories")
    run.progress(None, "Analysing the categories")
    values = np.hstack([*blocks, *(one.indicators(data) for one in questions)])
    if is_mca:
        fit = multiple_correspondence(values, len(questions), run.read(depth))
    else:
        fit = mixed_analysis(values, np.arange(values.shape[1]) >= n_numbers, run.read(depth))
    _note_lone_answers(run, data, questions, values[:, n_numbers:], fit.axes[n_numbers:])
    return Coded(data, numbers, questions, fit)


def set_aside(run: Run, data: Dataset) -> list[Column]:
    """The table's own columns of categories that are no features only because PCA prefers numbers."""
    chosen = dict(run.read(lambda recipe: recipe.roles))
    if any(column.is_categorical and column.name not in chosen for column in data.features):
        return []
    own, together = source_table(run).by_name, data.together.name if data.together else None
    marks = run.read(lambda recipe: [name for use in recipe.preparation.steps for _, name in use.columns])
    return [
        column
        for column in data.columns
        if column.kind == "category" and column.role in ("target", "annotation") and column.name in own
        if column.name not in (*chosen, *marks, together)
    ]


def has_few_answers(data: Dataset, column: Column) -> bool:
    values = data.values(column)
    values = values[~np.isnan(values)]
    return bool((values == values.round()).all()) and len(np.unique(values)) <= MOST_ANSWERS


def _famd_columns(run: Run, data: Dataset) -> list[Column]:
    return [*(column for column in data.features if column.is_categorical), *_taken_in(run, set_aside(run, data))]


def _mca_columns(run: Run, data: Dataset) -> list[Column]:
    usable = {column.name: column for column in data.features if column.is_categorical or has_few_answers(data, column)}
    if amounts := [column.name for column in data.features if column.name not in usable]:
        text = f"MCA takes categories only, so {counted(len(amounts), 'feature')} took no part: {listed(amounts)}."
        run.note(Notice("mca-numbers", text, "warning", Fix("Use FAMD", choosing("famd"))))
    if numbered := [name for name, column in usable.items() if not column.is_categorical]:
        run.note(Notice("mca-codes", f"Each number counts as a category, in no order, in {listed(numbered)}."))
    # A few labels beside many numbered answers describe the people; many are the questions themselves.
    others = set_aside(run, data)
    return [*usable.values(), *_taken_in(run, others if len(others) >= len(usable) else [])]


def _taken_in(run: Run, columns: list[Column]) -> list[Column]:
    if target := next((column.name for column in columns if column.role == "target"), None):
        text = f"“{target}” takes part in the fit, so a separation of its classes is no finding."
        fix = Fix("Make it supplementary", roles=((target, "target"),))
        run.note(Notice("target-in-fit", text, fix=fix, rank="headline"))
    if others := [column.name for column in columns if column.role != "target"]:
        text = f"These annotations hold categories, and so take part: {listed(others)}."
        fix = Fix("Make them supplementary", roles=tuple((name, "annotation") for name in others))
        run.note(Notice("annotations-in-fit", text, fix=fix))
    return columns


def _questions(run: Run, data: Dataset, columns: list[Column]) -> tuple[Question, ...]:
    every, most = [Question.of(data, column) for column in columns], min(MOST_LEVELS, max(data.n_samples - 1, 2))
    for code, why, names in (
        ("constant-questions", "with one category only", [one.name for one in every if len(one.answers) < 2]),
        ("crowded-questions", f"with over {most} categories", [one.name for one in every if len(one.answers) > most]),
    ):
        if names:
            run.note(Notice(code, f"{counted(len(names), 'column')} {why} left out: {listed(names)}.", "warning"))
    questions = tuple(one for one in every if 2 <= len(one.answers) <= most)
    if gappy := [one.name for one in questions if "" in one.answers]:
        fix = Fix("Leave out those rows", (("preparation.complete_rows", True),))
        run.note(Notice("no-answer", f"A missing value is a category of its own in {listed(gappy)}.", "warning", fix))
    return questions


def _note_lone_answers(run: Run, data: Dataset, questions: tuple[Question, ...], given: Floats, axes: Floats) -> None:
    """The rarer a category, the further out it lies, so one row can make a whole axis."""
    if not len(lone := np.flatnonzero(given.sum(axis=0) == 1)):
        return
    titles, part = [title for one in questions for title in one.titles], (axes[lone, :2] ** 2).sum(axis=0).max()
    effect = f"make {part:.0%} of one of the first two axes" if part > _SLIGHT else "hardly shape the first two axes"
    text = (
        f"{counted(len(lone), 'category', 'categories')} seen only once: {listed([titles[at] for at in lone])}. "
        f"Such categories can pull the map towards one row; here they {effect}."
    )
    fix = exclusion(run, data.take(np.flatnonzero(given[:, lone].any(axis=1))))
    level: Literal["info", "warning"] = "warning" if part > _SLIGHT else "info"
    run.note(Notice("lone-category", text, level, fix, "headline" if part > _DOMINANT else "routine"))
