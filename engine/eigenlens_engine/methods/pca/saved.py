"""A fitted PCA model, with every step that leads from a table to its scores."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar

import numpy as np

from eigenlens_engine.components import pca_kept
from eigenlens_engine.core.dataset import Dataset
from eigenlens_engine.core.errors import DataError, EigenlensError
from eigenlens_engine.core.names import component_names
from eigenlens_engine.core.notices import Notice, counted, listed
from eigenlens_engine.core.progress import Progress
from eigenlens_engine.core.tables import ResultTable, row_columns
from eigenlens_engine.maths.model_distances import LEVELS, new_row_distances
from eigenlens_engine.maths.pca import PcaModel
from eigenlens_engine.methods.pca.new_data import new_q_limits
from eigenlens_engine.methods.pca.outliers import distance_columns, judging_model
from eigenlens_engine.prepare.chosen import chosen_features
from eigenlens_engine.prepare.matching import with_fitted_names
from eigenlens_engine.prepare.preparer import Preparer
from eigenlens_engine.prepare.stages import prepared
from eigenlens_engine.saved.components import check_pca, scores_figure
from eigenlens_engine.saved.model import Applied, Saving, require
from eigenlens_engine.settings.derived import DerivedColumn
from eigenlens_engine.settings.reading import ReadOptions
from eigenlens_engine.settings.source import Source
from eigenlens_engine.sources.current import open_source
from eigenlens_engine.sources.derived.columns import with_derived
from eigenlens_engine.sources.identify import source_for
from eigenlens_engine.sources.tables.table import read_source
from eigenlens_engine.stages import Run


@dataclass(frozen=True, eq=False)
class SavedPca:
    takes_pictures: ClassVar[bool] = False

    fitted_on: str
    options: ReadOptions  # what the user chose for the fitted file
    derived: tuple[DerivedColumn, ...]
    preparer: Preparer
    features: tuple[str, ...]
    pca: PcaModel
    diagnostic_components: int
    q_limits: tuple[float, ...]

    def __post_init__(self) -> None:
        preparer, filler, width = self.preparer, self.preparer.filler, len(self.preparer.inputs)
        check_pca(self.pca, len(self.features))
        require(set(self.features) <= set(preparer.features), "the features")
        require(len(preparer.origins) == len(preparer.features) >= len(preparer.kept), "the features")
        require(preparer.kept.dtype.kind == "i" and np.isin(preparer.kept, np.arange(width)).all(), "the columns")
        by_column = (filler.centre, filler.scale, preparer.rescaler.floor)
        require(all(each is None or each.shape == (width,) for each in by_column), "the preparation's arrays")
        require(0 < self.diagnostic_components <= self.pca.rank and len(self.q_limits) == len(LEVELS), "the limits")

    @property
    def description(self) -> str:
        size = f"{counted(self.pca.n_components, 'component')} of {counted(len(self.features), 'feature')}"
        return f"{size}, fitted on {counted(self.pca.n_samples, 'row')} of {self.fitted_on}."

    def apply(self, paths: Sequence[Path], progress: Progress) -> Applied:
        data = self._read(paths, progress)
        places = {name: place for place, name in enumerate(self.preparer.features)}
        values = self.preparer.transform(data, progress)[:, [places[name] for name in self.features]]
        found = new_row_distances(self.pca.first(self.diagnostic_components), values, self.q_limits, progress)
        scores = self.pca.transform(values, progress=progress)
        named = zip(component_names(self.pca.n_components), scores.T, strict=True)
        beyond = int(found.beyond(0.99).sum())
        table = ResultTable("New rows", [*row_columns(data), *named, *distance_columns(found)])
        return Applied(
            f"{counted(len(scores), 'row')} of {data.name} projected; {beyond:,} beyond a 99% limit for new rows.",
            table,
            scores_figure(self.pca, table, scores),
            {
                "scores": scores,
                "t2": found.t2,
                "q": found.q,
                "t2_limit": found.t2_limits[0],
                "q_limit": found.q_limits[0],
            },
            self._notices(data),
        )

    def _read(self, paths: Sequence[Path], progress: Progress) -> Dataset:
        source = source_for(paths)
        if source.kind != "table":
            raise DataError(
                f"This model takes a table with the columns of {self.fitted_on}, and {source.title} is none."
            )
        with suppress(EigenlensError):
            if set(self.preparer.inputs) <= (data := self._table(source, self.options, progress)).by_name.keys():
                return data
        # It is laid out in another way than the fitted file. What a cell means stays the same.
        own = self.options
        meanings = ReadOptions(
            missing_marks=own.missing_marks, kept_labels=own.kept_labels, below_limit=own.below_limit
        )
        return self._table(source, meanings, progress)

    def _table(self, source: Source, options: ReadOptions, progress: Progress) -> Dataset:
        data = with_fitted_names(read_source(replace(source, options=options), progress), self.preparer.columns)
        return with_derived(data, [column for column in self.derived if column.name not in data.by_name], progress)

    def _notices(self, data: Dataset) -> tuple[Notice, ...]:
        # Columns are found by name, so the roles that the reader guessed are of no consequence.
        notices = [notice for notice in data.notices if notice.code not in ("guessed-role", "doubtful-feature")]
        if gaps := int(np.isnan(data.matrix([data.column(name) for name in self.preparer.inputs])).sum()):
            text = f"{counted(gaps, 'missing value')} filled in from the fitted rows."
            notices.append(Notice("new-missing-filled", text, "warning"))
        used = {*self.preparer.inputs, *self.preparer.origins}
        if unused := [column.name for column in data.features if column.name not in used]:
            text = f"{counted(len(unused), 'column')} not among the model's features: {listed(unused)}."
            notices.append(Notice("new-columns-unused", text))
        return tuple(replace(notice, fix=None) for notice in notices)


def saved_pca(run: Run) -> SavedPca:
    source = open_source(run)
    if source.kind != "table" or run.read(lambda recipe: recipe.text.column):
        raise DataError(
            "A PCA model is saved for the columns of a table, and these features were extracted from pictures, texts "
            "or events. For pictures, save the face model; otherwise export the features and open that table."
        )
    return SavedPca(
        source.title,
        source.options,
        run.read(lambda recipe: recipe.derived),
        replace(prepared(run).preparer, notices=()),
        chosen_features(run).features,
        pca_kept(run),
        judging_model(run).n_components,
        new_q_limits(run),
    )


SAVING = Saving("PCA model", SavedPca, saved_pca)
