"""One click makes a plot the next panel of the current figure."""

from collections.abc import Callable
from dataclasses import replace
from string import ascii_uppercase

from eigenlens_engine.core.errors import LimitError
from eigenlens_engine.core.figure import Drawing
from eigenlens_engine.settings.paper import MOST_PANELS, Panel
from eigenlens_engine.stages import Run
from eigenlens_widgets.plots.canvas import Canvas
from eigenlens_widgets.session import Session

ADD_TIP = "Add to the composed figure, as it is now (File > Compose figures)"


def add_panel(session: Session, drawing: Drawing, canvas: Canvas | None = None) -> None:
    """`drawing` is without the user's style. The zoom is that of the canvas."""
    zoom = None
    if canvas and canvas.is_zoomed:
        x, y = (
            (scale.from_view(low), scale.from_view(high))
            for scale, (low, high) in zip(canvas.scales, canvas.view.viewRange(), strict=True)
        )
        zoom = x, y

    def make(run: Run) -> Panel:
        from eigenlens_engine.export.composing import panel_of

        return panel_of(run, drawing, zoom)

    def add(panel: Panel) -> None:
        paper = session.recipe.paper
        name, panels = paper.figure.name, paper.figure.panels
        if len(panels) == MOST_PANELS:
            session.failed.emit(LimitError(f"{name} has {MOST_PANELS} panels, the most there can be. Start another."))
            return
        letter = ascii_uppercase[len(panels)]
        session.edit(f"Add panel {letter}", {"paper": paper.with_figure(panels=(*panels, panel))})
        session.announced.emit(f"Added as panel {letter} of {name}. See it in File > Compose figures (Ctrl+L).")

    _perform(session, make, add)


def update_panel(session: Session, old: Panel) -> None:
    def make(run: Run) -> Panel:
        from eigenlens_engine.export.composing import updated

        return updated(run, old)

    def put(new: Panel) -> None:
        paper = session.recipe.paper
        figures = (replace(one, panels=tuple(new if p is old else p for p in one.panels)) for one in paper.figures)
        session.edit("Update a panel", {"paper.figures": tuple(figures)})

    _perform(session, make, put)


def _perform(session: Session, make: Callable[[Run], Panel], use: Callable[[Panel], None]) -> None:
    source = session.recipe.source
    session.perform(make, lambda panel: use(panel) if session.recipe.source == source else None)
