"""Filling, transforming and filtering, with pictures of what they do."""

from dataclasses import replace
from functools import partial
from typing import Any, get_args

from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QWidget

from eigenlens_engine.core.dataset import Dataset
from eigenlens_engine.core.figure import Figure
from eigenlens_engine.core.options import options_of
from eigenlens_engine.methods.data.figures import missing_figure
from eigenlens_engine.prepare.outputs import prepared_table
from eigenlens_engine.prepare.overview import missing_map, preparation_sentence, spectra
from eigenlens_engine.prepare.stages import full_table, prepared, table
from eigenlens_engine.prepare.steps import STEPS
from eigenlens_engine.settings.preparation import FixedOrder, Missing, Normalisation, RowFilter, Test, Transform
from eigenlens_engine.stages import Run
from eigenlens_widgets.controls.fields import Choice, Field, Integer
from eigenlens_widgets.controls.form import AnyField
from eigenlens_widgets.page import Page, beside, stacked
from eigenlens_widgets.panels.data.figures import after_figure, before_figure
from eigenlens_widgets.panels.data.filter_list import FilterList
from eigenlens_widgets.panels.data.trial import Trial
from eigenlens_widgets.plots.plot import Plot
from eigenlens_widgets.session import Session

_MISSING: dict[Missing, str] = {
    "mean": "Fill with the mean",
    "median": "Fill with the median",
    "half-minimum": "Fill with half the minimum",
    "neighbours": "Fill from nearest neighbours",
    "pca": "Fill by iterative PCA",
    "drop-rows": "Drop incomplete rows",
    "drop-columns": "Drop incomplete columns",
}
_NORMALISATIONS: dict[Normalisation, str] = {"none": "No", "sum": "To a sum of 1", "snv": "SNV (mean 0, SD 1)"}
_TRANSFORMS: dict[Transform, str] = {
    "none": "None",
    "log": "Natural logarithm",
    "log2": "Logarithm, base 2",
    "log10": "Logarithm, base 10",
    "log1p": "log(1 + x)",
    "sqrt": "Square root",
}
_TESTS: tuple[Test, ...] = get_args(Test)
_ORDERING = ("<", "≤", ">", "≥")
_MOST_OFFERED_LABELS = 5_000
_POOLED_FROM = 40
_MOST_FEATURES = 1_000_000


def _filter_columns(run: Run) -> tuple[Dataset, dict[str, str]]:
    data = full_table(run)
    columns = sorted(data.columns, key=lambda column: column.role == "feature")
    return data, {column.name: column.name for column in columns}


def _prepared_features(run: Run) -> tuple[dict[str, str], str]:
    """What can be shown, and what is shown at first."""
    table, is_spectrum = prepared(run), spectra(run) is not None
    names = table.preparer.numeric
    # A handful of features is likely to be in mixed units, which one histogram would jumble.
    is_mixed = 0 < len(names) < _POOLED_FROM or len(set(table.units[: len(names)])) > 1
    options = {"": "The spectra" if is_spectrum else "All features together", **{name: name for name in names}}
    return options, names[0] if is_mixed and not is_spectrum else ""


def _map_of_gaps(run: Run) -> Figure | None:
    return missing_figure(run) if missing_map(run).n_missing else None


class PreparePage(Page):
    title = "Prepare"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._data: Dataset | None = None
        self._feature = ""
        self._picked: str | None = None
        self._add_steps()
        self._add_filter_controls()
        self.form.heading("Result")
        self.feature = self.form.add(Choice({}), "Show", "This changes only the two plots of before and after.")
        self.feature.edited.connect(self._pick_feature)
        self.save = self.form.button(
            "Save as CSV…",
            lambda: self.save_table("prepared table", prepared_table),
            "The rows and features as the methods get them, before any scaling.",
        )

        self.watch(preparation_sentence, self.say)
        self.watch(_filter_columns, self._offer_columns)
        self.watch(_prepared_features, self._offer_features)
        self.map, self.before, self.after = Plot(), Plot(), Plot()
        self.watch(_map_of_gaps, self._show_map, self.map)
        self._histograms = {
            figure: self.watch(partial(figure, ""), plot.draw, plot)
            for figure, plot in ((before_figure, self.before), (after_figure, self.after))
        }
        self.set_content(beside(self.map, stacked(self.before, self.after)))

    def _add_steps(self) -> None:
        form, add = self.form, self._add_choice
        self._choices: dict[str, Field] = {}
        self.listed = form.note("")
        self.clear = form.button(
            "Remove the steps", lambda: self.session.edit("Remove the steps", FixedOrder().changes), "Start afresh."
        )
        form.heading("Missing values")
        fill = {option.key: option.help for option in options_of(STEPS["fill"])}
        self.missing = add("missing", Choice(_MISSING), "", fill["method"])
        self.missing.setAccessibleName("Missing values")
        self.neighbours = add("fill_neighbours", Integer(1, 100), "Neighbours", fill["neighbours"])
        self.components = add("fill_components", Integer(1, 20), "Components", fill["components"])
        self.most_missing = add(
            "most_missing_percent", Integer(0, 100), "Drop columns that lack over", "Done before rows are dropped."
        )
        self.most_missing.setSuffix(" %")
        form.heading("Numeric features")
        self.normalisation = add(
            "normalisation",
            Choice(_NORMALISATIONS),
            "Normalise each row",
            "A sum of 1 removes differences in the amount of sample. SNV removes a spectrum's offset and gain.",
        )
        self.transform = add(
            "transform", Choice(_TRANSFORMS), "Transform", "Evens out skewed amounts, such as concentrations."
        )
        self.most_variable = add(
            "most_variable",
            Integer(0, _MOST_FEATURES),
            "Keep the most variable",
            "How many to keep, by their variance after the transform. It suits features in one unit. 0 keeps all.",
        )
        self.most_variable.setSpecialValueText("All")
        self.session.changed.connect(self._show_steps)
        self._show_steps()

    def _add_choice(self, name: str, field: AnyField, label: str, tip: str) -> AnyField:
        def edit(value: Any) -> None:
            chosen = replace(FixedOrder.of(self.session.recipe.preparation) or FixedOrder(), **{name: value})
            self.session.edit(f"Change “{label or 'Missing values'}”", chosen.changes, isinstance(field, Integer))

        self._choices[name] = self.form.add(field, label, tip)
        field.edited.connect(edit)
        return field

    def _show_steps(self) -> None:
        preparation = self.session.recipe.preparation
        fixed = FixedOrder.of(preparation)
        shown = fixed or FixedOrder()
        for name, field in self._choices.items():
            field.show_value(getattr(shown, name))
            field.setEnabled(fixed is not None)
        kinds = ", ".join(use.kind for use in preparation.steps if use.on)
        self.listed.setText(f"This project has a list of steps that the choices below cannot show: {kinds}.")
        self.form.set_shown(self.listed, fixed is None)
        self.form.set_shown(self.clear, fixed is None)
        self.form.set_shown(self.neighbours, shown.missing == "neighbours")
        self.form.set_shown(self.components, shown.missing == "pca")
        self.form.set_shown(self.most_missing, shown.missing != "drop-columns")

    def _add_filter_controls(self) -> None:
        form = self.form
        form.heading("Keep only rows where")
        self.filter_column = form.add(Choice({}), tip="The column to test.")
        self.filter_column.setAccessibleName("Column to test")
        self.filter_test, self.filter_label = Choice({}), Choice({})
        self.filter_value = QLineEdit(placeholderText="value")
        self.filter_test.setMinimumContentsLength(5)
        row = QHBoxLayout(line := QWidget())
        row.setContentsMargins(0, 0, 0, 0)
        parts = {"Test": self.filter_test, "Label": self.filter_label, "Value": self.filter_value}
        for name, part in parts.items():
            part.setAccessibleName(name)
            row.addWidget(part, 1)
        form.add(line, tip="A row with no value passes only “is missing”.")
        self.add_filter = form.button("Add the filter", self._add_filter, "A row must pass every filter.")
        self.filtering = form.add(Trial(self.session))
        self.filters = form.add(FilterList(self.session))
        self.filter_column.edited.connect(self._offer_tests)
        self.filter_test.edited.connect(self._offer_value)
        self.filter_value.returnPressed.connect(self._add_filter)

    def _show_map(self, figure: Figure | None) -> None:
        self.map.setVisible(figure is not None)
        if figure:
            self.map.draw(figure)

    def _offer_columns(self, choices: tuple[Dataset, dict[str, str]]) -> None:
        self._data, columns = choices
        chosen = self.filter_column.currentText()
        self.filter_column.set_options(columns)
        self.filter_column.show_value(chosen if chosen in columns else next(iter(columns)))
        self._offer_tests()

    def _offer_features(self, offer: tuple[dict[str, str], str]) -> None:
        features, usual = offer
        self.feature.set_options(features)
        self._show_feature(self._picked if self._picked is not None and self._picked in features else usual)

    def _offer_tests(self) -> None:
        if not self._data or not (column := self._data.by_name.get(self.filter_column.currentText())):
            return
        tests = [test for test in _TESTS if column.kind in ("number", "date") or test not in _ORDERING]
        labels = list(column.labels) if len(column.labels) <= _MOST_OFFERED_LABELS else []
        for choice, options in ((self.filter_test, tests), (self.filter_label, labels)):
            chosen = choice.currentText()
            choice.set_options({option: option for option in options})
            choice.show_value(chosen if chosen in options else next(iter(options), None))
        self._offer_value()

    def _offer_value(self) -> None:
        needs_value = not self.filter_test.currentText().startswith("is")
        self.filter_label.setVisible(needs_value and self.filter_label.count() > 0)
        self.filter_value.setVisible(needs_value and self.filter_label.count() == 0)

    def _add_filter(self) -> None:
        if self.filter_test.currentIndex() < 0:
            return
        test = next(test for test in _TESTS if test == self.filter_test.currentText())
        value = self.filter_label.currentText() if self.filter_label.count() else self.filter_value.text().strip()
        added = RowFilter(self.filter_column.currentText(), test, "" if test.startswith("is") else value)
        filters = tuple(dict.fromkeys((*self.session.recipe.preparation.filters, added)))
        self.filtering.attempt("Add a filter", {"preparation.filters": filters}, table)

    def _pick_feature(self, name: str) -> None:
        self._picked = name
        self._show_feature(name)

    def _show_feature(self, name: str) -> None:
        self.feature.show_value(name)
        if name != self._feature:
            self._feature = name
            for figure, watch in self._histograms.items():
                watch.ask(partial(figure, name))
