"""A figure as the user has styled it. The window, the report and `run` all come through here."""

import math
import re
from dataclasses import replace

from eigenlens_engine.core.figure import Axis, Figure, Look
from eigenlens_engine.core.notices import Notice
from eigenlens_engine.figures.classes import class_marks
from eigenlens_engine.figures.outlines import outlinable, outlined
from eigenlens_engine.figures.vocabulary import Vocabulary, vocabulary
from eigenlens_engine.settings.looks import AxisStyle, FigureStyle, Looks
from eigenlens_engine.stages import Run


def styled(run: Run, figure: Figure, figure_id: str) -> Figure:
    looks = run.read(lambda recipe: recipe.looks)
    figure = with_style(replace(figure, id=figure_id), looks, vocabulary(run))
    run.note(*figure.look.notices)
    return figure


def with_style(figure: Figure, looks: Looks, known: Vocabulary) -> Figure:
    """Its layers stay the very same objects, so that a plot need not draw them anew."""
    style = style_for(figure, looks)
    notices: tuple[Notice, ...] = ()
    if style.outline and (points := outlinable(figure)):
        layers, notices = outlined(figure.layers, points, style.outline, known.replicates_of(points.row_ids))
        figure = replace(figure, layers=layers)
    look = Look(
        looks.palette,
        style.grid,
        min(max(style.marker_size, 20), 400) / 100,
        style.font,
        min(max(style.text_size, 50), 200) / 100,
        style.legend,
        moved={(label.text, label.nth): (label.across, label.down) for label in style.moved},
        classes=class_marks(figure, known.classes, looks),
        notices=notices,
        about=lambda name: known.about.get(name, ""),
    )
    return replace(
        figure,
        title=figure.title if style.title is None else style.title,
        x=_axis(figure.x, style.x, known),
        y=_axis(figure.y, style.y, known),
        equal_aspect=figure.equal_aspect if style.equal is None or not can_be_equal(figure) else style.equal,
        look=look,
    )


def style_for(figure: Figure, looks: Looks) -> FigureStyle:
    """Without what was chosen for other axes or said of other numbers, such as a title that quotes an old score."""
    style = looks.of_figure(figure.id)
    title = _wording(style.title, style.of, figure.title)
    return replace(style, of=figure.title, title=title, x=_fitting(style.x, figure.x), y=_fitting(style.y, figure.y))


def can_be_equal(figure: Figure) -> bool:
    return figure.framed and figure.x.names is None and figure.y.names is None and figure.x.log == figure.y.log


def _fitting(style: AxisStyle, axis: Axis) -> AxisStyle:
    if _stem(style.of) != _stem(axis.label):
        return AxisStyle(axis.label)
    return replace(style, of=axis.label, title=_wording(style.title, style.of, axis.label))


def _stem(label: str) -> str:
    return re.sub(r" \([^()]*%[^()]*\)", "", label)


def _wording(chosen: str | None, then: str, now: str) -> str | None:
    """Words with no figure in them stay true when only a share of the variance has changed."""
    is_timeless = chosen is not None and _stem(then) == _stem(now) and "%" not in chosen
    return chosen if then == now or chosen == "" or is_timeless else None


def _naming_transforms(axis: Axis, known: Vocabulary) -> str:
    names = known.transforms if axis.prepared else ()
    if re.search(r"\((log\w*|ln|sqrt) ", axis.label):  # its unit says so already
        names = tuple(name for name in names if not name.startswith(("log", "ln", "square root")))
    remark = ", ".join([*names, "log scale"] if axis.log and "log" not in axis.label else names)
    if not (remark and axis.label):
        return axis.label
    return f"{axis.label}, {remark}" if axis.label.endswith(")") else f"{axis.label} ({remark})"


def _axis(axis: Axis, style: AxisStyle, known: Vocabulary) -> Axis:
    label = _naming_transforms(axis, known)
    low, high = axis.limits or (math.nan, math.nan)
    if style.low is not None or style.high is not None:
        limits = (low if style.low is None else style.low, high if style.high is None else style.high)
        axis = replace(axis, limits=limits)
    return replace(axis, label=label if style.title is None else style.title, reverse=axis.reverse != style.flipped)
