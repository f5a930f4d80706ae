"""The page that compares the lengths of texts by class, and shows the documents behind them."""

from functools import partial

import numpy as np
from PySide6.QtGui import QShowEvent

from eigenlens_engine.core.dataset import Groups
from eigenlens_engine.core.figure import Axis, Bars, Curve, Figure, Guide, Layer, Points
from eigenlens_engine.methods.texts import outputs
from eigenlens_engine.methods.texts.summary import LengthHistograms, length_histograms, shown_document, text_classes
from eigenlens_engine.prepare.stages import full_table
from eigenlens_engine.recipe import Recipe
from eigenlens_engine.sources.texts.measures import MEASURES
from eigenlens_engine.sources.texts.stages import lengths
from eigenlens_engine.stages import Run
from eigenlens_widgets.controls.pane import Pane
from eigenlens_widgets.page import beside, stacked
from eigenlens_widgets.panels.data.text.base import TextPage
from eigenlens_widgets.panels.data.text.document import DocumentView
from eigenlens_widgets.session import Session

_MOST_FILLED = 4  # classes; the histograms of more would hide each other
_UNITS = {"word count": "", "longest word": " (characters)", "mean word length": " (characters)"}


class TextsPage(TextPage):
    title = "Texts"

    @classmethod
    def applies_to(cls, recipe: Recipe) -> bool:
        source = recipe.source
        return source is not None and (source.kind == "texts" or (source.kind == "table" and not source.sample))

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        form = self.form
        form.heading("Lengths")
        self.measure = form.choice(
            "Show",
            "text.measure",
            {measure: measure.capitalize() for measure in MEASURES},
            "A word is what stands between spaces.",
        )
        bare = form.check(
            "Measure without punctuation",
            "text.cleaning.bare_lengths",
            "Otherwise words are measured as written: “don't” is one word and “end.” has four letters.",
        )
        form.show_when(lambda recipe: recipe.text.cleaning.punctuation, bare)
        form.heading("Save as CSV")
        form.button(
            "Medians and quartiles…", lambda: self.save_table("text classes", outputs.classes_table), "For each class."
        )

        self.watch(outputs.lengths_sentence, self.say)
        self.watch_parts()
        self.histograms = self.plot(lengths_figure)
        self.documents = self.plot(_documents_figure)
        self._bins = self.watch(length_histograms, lambda _: None)
        self.reader = DocumentView()
        self.reader_pane = Pane(self.reader)
        self.reader_pane.setProperty("role", "card")
        hint = "Click a bar or a dot to read its documents."
        self._document = self.watch(None, self.reader.show_document, self.reader_pane, hint=hint)
        self.set_content(beside(stacked(self.histograms, self.documents), self.reader_pane, shares=(3, 2)))
        self.histograms.clicked.connect(self._select_bin)
        self.reader.turned.connect(self._read)
        session.selection.changed.connect(self._read)

    def showEvent(self, event: QShowEvent) -> None:
        self._read()

    def _select_bin(self, layer: Layer, index: int) -> None:
        if isinstance(layer, Bars) and (found := self._bins.value):
            self.session.selection.select(np.flatnonzero(found.bins == index))

    def _read(self, position: int = 0) -> None:
        ids = self.session.selection.ids
        self.reader.show_place(position, len(ids))
        self._document.ask(partial(shown_document, row=int(ids[position])) if len(ids) else None)


def _length_axis(found: LengthHistograms) -> Axis:
    rest = "; longer ones stand at the right edge" if found.clipped else ""
    label = f"{found.measure.capitalize()}{_UNITS[found.measure]}{rest}"
    return Axis(label, limits=(found.edges[0], found.edges[-1]))


def lengths_figure(run: Run) -> Figure:
    found, classes = length_histograms(run), text_classes(run)
    edges, is_few = found.edges, len(classes) <= _MOST_FILLED

    def describe(at: int) -> str:
        low, high = edges[at : at + 2] + ([0, 0] if found.measure == "mean word length" else [0.5, -0.5])
        span = f"{low:g} or more" if found.clipped and at == len(edges) - 2 else f"{low:g} to {high:g}"
        counts = (
            f"{group.name}: {count:,}" for group, count in zip(classes, found.counts[:, at], strict=True) if count
        )
        return "\n".join([span if low < high else f"{low:g}", *counts])

    # Unseen bars take the clicks and the hovering for all classes at once.
    middles = edges[:-1] + np.diff(edges) / 2
    layers: list[Layer] = [Bars(found.counts.max(axis=0), middles, width=np.diff(edges), opacity=0, describe=describe)]
    for code, (group, counts) in enumerate(zip(classes, found.counts, strict=True)):
        heights = np.concatenate([[0], np.repeat(counts, 2), [0]])
        layers.append(Curve(np.repeat(edges, 2), heights, code, group.name, width=1.5, filled=is_few))
        if is_few:
            quartiles = enumerate(group.quartiles[found.measure])
            layers += [Guide(value, colour=code, dashed=place != 1) for place, value in quartiles]
    title = "Histograms, with medians (solid) and quartiles (dashed)" if is_few else "Histograms"
    return Figure(title, _length_axis(found), Axis("Documents", whole=True), layers)


def _documents_figure(run: Run) -> Figure:
    found, classes, data = length_histograms(run), text_classes(run), full_table(run)
    rows = np.concatenate([group.rows for group in classes])
    codes = np.repeat(np.arange(len(classes)), [len(group.rows) for group in classes])
    values = lengths(run)[rows, MEASURES.index(found.measure)]
    dots = Points(
        np.minimum(values, found.edges[-2:].mean()) if found.clipped else values,
        codes + np.random.default_rng(0).uniform(-0.3, 0.3, len(rows)),
        Groups(codes, [group.name for group in classes]),
        size=5,
        row_ids=rows,
        legend=False,
        describe=lambda at: f"{data.row_name(rows[at])}\n{found.measure}: {values[at]:,.6g}",
    )
    quartiles = np.array([group.quartiles[found.measure] for group in classes])
    # One stroke a class: round the box, then down the median.
    across = np.column_stack([quartiles[:, [1, 0, 0, 2, 2, 1, 1]], np.full(len(classes), np.nan)])
    up = np.arange(len(classes))[:, None] + 0.38 * np.array([1, 1, -1, -1, 1, 1, -1, 0])
    names = [group.name for group in classes]
    boxes = Curve(across.ravel(), up.ravel(), "ink", width=1.3)
    return Figure("Each document, with median and quartiles", _length_axis(found), Axis(names=names), [dots, boxes])
