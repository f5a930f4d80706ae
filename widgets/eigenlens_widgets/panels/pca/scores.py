"""The score plot with everything that can be laid over it."""

from dataclasses import replace

import numpy as np

from eigenlens_engine.core.dataset import Column, Dataset, Groups
from eigenlens_engine.core.figure import Curve, Figure, Labels, Layer, Points
from eigenlens_engine.core.notices import Notice
from eigenlens_engine.maths.ellipses import class_ellipses
from eigenlens_engine.methods.pca import outputs
from eigenlens_engine.methods.pca.meaning.outputs import row_quality_table
from eigenlens_engine.methods.pca.meaning.quality import biplot_arrows
from eigenlens_engine.methods.pca.stages import pca_fit, shown_plane
from eigenlens_engine.prepare.chosen import chosen_features
from eigenlens_engine.stages import Run
from eigenlens_widgets.panels.pca.base import PcaPage
from eigenlens_widgets.panels.pca.figures import score_figure, score_points
from eigenlens_widgets.plots.samples import colour_column, row_describer
from eigenlens_widgets.plots.style import RASTER_FROM, SYMBOLS, finite_span
from eigenlens_widgets.session import Session

_MOST_LABELS = 3000
_SMALLEST, _LARGEST = 4, 20  # marker sizes
_NOTHING = {"": "Nothing"}


class ScoresPage(PcaPage):
    title = "Scores"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        form = self.form
        form.heading("Axes")
        self.add_plane()
        form.heading("Points")
        self.colour = self.add_colour()
        self.shape = form.column(
            "Shape by", "pca_view.shape", "A marker for each category.", _NOTHING, lambda column: column.is_categorical
        )
        self.size_by = form.column(
            "Size by", "pca_view.size", "A marker's area grows with the value.", _NOTHING, _has_order
        )
        self.label = form.column(
            "Label by", "pca_view.label", "The outermost points are labelled first; zoom in for more.", _NOTHING
        )
        form.heading("Overlays")
        self.ellipses = form.check(
            "95% ellipses", "pca_view.ellipses", "For each colour, the ellipse that holds 95% of a normal class."
        )
        self.biplot = form.check(
            "Biplot arrows",
            "pca_view.biplot",
            "Each feature as an arrow. Rows that lie along it have high values of it.",
        )
        self.arrows = form.integer("Longest arrows", "pca_view.arrows", 1, 100, "How many features get an arrow.")
        form.show_when(lambda recipe: recipe.pca_view.biplot, self.arrows)
        self.saving = self.add_saving(
            {
                "Scores": (outputs.scores_table, "Each row on the kept components."),
                "Row quality": (row_quality_table, "Each row's cos² and contribution."),
            }
        )
        self.watch(outputs.plane_sentence, self.say)
        self.scores = self.plot(full_score_figure)
        self.set_content(self.scores)


def _has_order(column: Column) -> bool:
    return column.kind in ("number", "date")


def full_score_figure(run: Run) -> Figure:
    data, view = chosen_features(run).data, run.read(lambda recipe: recipe.pca_view)
    figure, points = score_figure(run), score_points(run)
    shape, size, label = (data.by_name.get(name) for name in (view.shape, view.size, view.label))
    describe = row_describer(data, colour_column(data, view.colour), shape, size, label)
    points, title = replace(points, describe=describe), "Biplot" if view.biplot else figure.title
    if (shape or size) and data.n_samples >= RASTER_FROM:
        text = f"From {RASTER_FROM:,} rows on, points are drawn as a raster, which shows colour but not shape or size."
        run.note(Notice("raster-marks", text))
    else:
        points = _shaped(run, points, data, shape) if shape else points
        if size:
            points, span = _sized(points, data, size)
            title = f"{title}, sized by {size.name} ({span})"
    is_plane = pca_fit(run).n_components > 1
    ellipses = _ellipses(run, points) if view.ellipses and is_plane else []
    layers: list[Layer] = [*ellipses, points]
    if data.n_samples >= RASTER_FROM:
        # A dense class would hide its own ellipse, so that is drawn on top, with a rim.
        rims = [replace(ellipse, colour="ink", width=4.5, filled=False) for ellipse in ellipses]
        layers = [points, *rims, *(replace(ellipse, width=3, filled=False) for ellipse in ellipses)]
    if view.biplot and is_plane:
        layers.append(_arrows(run, points, view.arrows))
    if label:
        x, y = np.asarray(points.x), np.asarray(points.y)
        rows = np.argsort(-np.hypot(x / (np.ptp(x) or 1), y / (np.ptp(y) or 1)))[:_MOST_LABELS]
        texts = [data.text(row, label) for row in rows.tolist()]
        layers.append(Labels(x[rows], y[rows], texts, "muted"))
    # The angles between arrows only mean something on axes of one scale.
    return replace(figure, title=title, layers=layers, equal_aspect=view.biplot and is_plane)


def _shaped(run: Run, points: Points, data: Dataset, column: Column) -> Points:
    groups = data.groups(column)
    if len(groups.labels) > len(SYMBOLS):
        text = f"“{column.name}” has more categories than the {len(SYMBOLS)} shapes, so shapes repeat."
        run.note(Notice("shapes-repeat", text))
    return replace(points, shape=groups, shape_name=column.name)


def _sized(points: Points, data: Dataset, column: Column) -> tuple[Points, str]:
    values = data.values(column)
    low, high = finite_span(values)
    areas = _SMALLEST**2 + (values - low) / (high - low or 1) * (_LARGEST**2 - _SMALLEST**2)
    ends = (f"{end:.4g}" if column.kind == "number" else column.labels[int(end)] for end in (low, high))
    return replace(points, size=np.sqrt(areas)), " to ".join(ends)


def _ellipses(run: Run, points: Points) -> list[Curve]:
    x, y = np.asarray(points.x), np.asarray(points.y)
    by_class = isinstance(points.colour, Groups)
    groups = points.colour if isinstance(points.colour, Groups) else Groups(np.zeros(len(x), np.int8), ("all rows",))
    found = class_ellipses(x, y, groups)
    run.note(*found.notices)
    return [
        Curve(outline[:, 0], outline[:, 1], code if by_class else "muted", width=1.5, filled=True)
        for code, outline in found.outlines.items()
    ]


def _arrows(run: Run, points: Points, most: int) -> Labels:
    features = chosen_features(run).features
    longest, tips = biplot_arrows(pca_fit(run), shown_plane(run), np.column_stack([points.x, points.y]), most)
    if len(longest) < len(features):
        run.note(
            Notice("longest-arrows", f"Arrows are drawn for the longest {len(longest)} of {len(features):,} features.")
        )
    return Labels(tips[:, 0], tips[:, 1], [features[place] for place in longest], arrows=True)
