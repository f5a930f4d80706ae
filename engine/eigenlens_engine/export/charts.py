"""The figures that can be had by an id: the `Chart`s of the catalogue."""

from collections.abc import Callable
from functools import cache

from eigenlens_engine.catalogue import METHODS, all_methods, method_named
from eigenlens_engine.core.figure import Drawing, Figure
from eigenlens_engine.figures.styling import styled
from eigenlens_engine.method import Chart
from eigenlens_engine.stages import Run


def chart_named(chart_id: str) -> Chart | None:
    return next((one for method in all_methods() for one in method.outputs_of(Chart) if one.id == chart_id), None)


def drawing_of(run: Run, chart: Chart) -> Drawing | None:
    """As the user has styled it."""
    drawing = chart.build(run)
    return styled(run, drawing, chart.id) if isinstance(drawing, Figure) else drawing


def chart_id_of(builder: Callable[[Run], object]) -> str:
    """Empty if no chart is built so. Only the builder's own methods are imported."""
    folder = getattr(builder, "__module__", "").partition(".methods.")[2].partition(".")[0]
    return _ids_in(folder).get(builder, "")


@cache
def _ids_in(folder: str) -> dict[object, str]:
    methods = [method_named(key) for key, place in METHODS.items() if place.startswith(f"{folder}.")]
    return {chart.build: chart.id for method in methods for chart in method.outputs_of(Chart)}
