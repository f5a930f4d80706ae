"""Which sections a report has, and the gathering of them."""

from collections.abc import Callable
from datetime import date

from eigenlens.report import source_sections as sources
from eigenlens.report import table_sections as tables
from eigenlens.report.contents import Report, Section
from eigenlens_engine.core.errors import EigenlensError
from eigenlens_engine.core.notices import Notice
from eigenlens_engine.export import methods
from eigenlens_engine.export.account import library_versions
from eigenlens_engine.export.scope import Analysis, analyses
from eigenlens_engine.sources.current import open_source
from eigenlens_engine.stages import Run

Fill = Callable[[Run, Section], None]

_SECTIONS: dict[Analysis, dict[str, Fill]] = {
    "texts": {"Texts": sources.texts},
    "camera": {"Camera events": sources.camera},
    "eigenfaces": {"Eigenfaces": sources.eigenfaces, "Recognition": sources.recognition},
    "pca": {
        "Principal components": tables.components,
        "How many components": tables.count,
        "Outliers": tables.outliers,
    },
    "new data": {"New data": tables.new_data},
    "discriminant": {"Fisher's discriminant": tables.discriminant},
    "selection": {"Feature selection": tables.selection, "Validation of the selection": tables.validation},
    "shift": {"Simulated against observed": tables.shift},
}


def gather(run: Run, with_figures: bool = True) -> Report:
    """Only data that cannot be read fails the whole. Any other section says why it could not be computed."""
    fills: dict[str, Fill] = {"Data": sources.data, "Preparation": sources.preparation}
    for analysis in analyses(run):
        fills.update(_SECTIONS[analysis])
    sections: list[Section] = []
    told: set[Notice] = set()
    for title, fill in fills.items():
        section = _filled(run, Section(title, with_figures), fill)
        section.notices = [notice for notice in section.notices if notice not in told]
        told.update(section.notices)
        # What stopped one analysis often stops those that build on it, and is said once.
        if not section.problem or section.findings or all(section.problem != other.problem for other in sections):
            sections.append(section)
    text = " ".join([*(sentence for section in sections for sentence in section.methods), methods.SOFTWARE])
    return Report(
        open_source(run).title, date.today().isoformat(), sections, text, methods.cited_in(text), library_versions()
    )


def _filled(run: Run, section: Section, fill: Fill) -> Section:
    def attempt(inner: Run) -> None:
        inner.progress(None, section.title)
        try:
            fill(inner, section)
        except EigenlensError as error:
            section.problem = str(error)

    section.notices = list(run.outcome(attempt).notices)
    return section
