"""What a report holds, as plain data. It is gathered on a worker."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from numbers import Integral, Real

from eigenlens_engine.core.errors import EigenlensError
from eigenlens_engine.core.notices import Notice
from eigenlens_engine.core.tables import Cells, ResultTable
from eigenlens_engine.export.account import Facts
from eigenlens_engine.export.workbook import shown_title
from eigenlens_engine.stages import Run
from eigenlens_widgets.plots.export import Drawing, Sheet

SHEET = Sheet(width_mm=160, height_mm=96, font_points=8)

_WHOLE_ROWS, _FIRST_ROWS, _MOST_COLUMNS = 30, 10, 8


@dataclass(frozen=True, eq=False)
class Exhibit:
    figure: Drawing
    caption: str


@dataclass(frozen=True)
class Excerpt:
    """As much of a table as a page has room for, as text."""

    title: str
    extent: str  # empty if it is whole
    names: list[str]
    is_number: list[bool]
    rows: list[tuple[str, ...]]


@dataclass(eq=False)
class Section:
    title: str
    wants_figures: bool
    findings: list[str] = field(default_factory=list)  # the first goes into the summary too
    facts: Facts = field(default_factory=list)
    steps: list[str] = field(default_factory=list)
    exhibits: list[Exhibit] = field(default_factory=list)
    excerpts: list[Excerpt] = field(default_factory=list)
    tables: list[ResultTable] = field(default_factory=list)  # whole, for the files
    methods: list[str] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    problem: str = ""  # why it could not be computed, or not to its end

    def draw(self, run: Run, figure: Callable[[Run], Drawing], caption: str) -> None:
        if not self.wants_figures:
            return
        try:
            self.exhibits.append(Exhibit(figure(run), caption))
        except EigenlensError as error:
            run.note(Notice("figure-left-out", f"A figure is left out. {error}"))

    def show(self, *tables: ResultTable, whole_rows: int = _WHOLE_ROWS) -> None:
        self.excerpts += [_excerpt(table, whole_rows) for table in tables if table.n_rows]


@dataclass(frozen=True, eq=False)
class Report:
    title: str
    date: str
    sections: Sequence[Section]
    methods: str
    references: Sequence[str]
    versions: Facts

    @property
    def tables(self) -> list[ResultTable]:
        return list({table.title: table for section in self.sections for table in section.tables}.values())

    @property
    def exhibits(self) -> list[Exhibit]:
        return [exhibit for section in self.sections for exhibit in section.exhibits]

    @property
    def omissions(self) -> list[Notice]:
        failed = (section for section in self.sections if section.problem)
        return [Notice("not-computed", f"{each.title}: not computed. {each.problem}", "warning") for each in failed]

    @property
    def notices(self) -> list[Notice]:
        return [*(notice for section in self.sections for notice in section.notices), *self.omissions]


def _excerpt(table: ResultTable, whole_rows: int) -> Excerpt:
    n_rows = table.n_rows if table.n_rows <= whole_rows else _FIRST_ROWS
    columns = [(name, cells[:n_rows]) for name, cells in table.columns[:_MOST_COLUMNS]]
    sizes = ((n_rows, table.n_rows, "rows"), (len(columns), len(table.columns), "columns"))
    cut = " and ".join(f"{shown} of {whole:,} {what}" for shown, whole, what in sizes if shown < whole)
    return Excerpt(
        shown_title(table),
        cut and f"The first {cut}.",
        [name for name, _ in columns],
        [any(isinstance(cell, Real) for cell in cells) for _, cells in columns],
        list(zip(*(_texts(name, cells) for name, cells in columns), strict=True)),
    )


def _texts(name: str, cells: Cells) -> list[str]:
    def text(cell: object) -> str:
        if cell is None or cell != cell:
            return ""
        if isinstance(cell, Integral) or not isinstance(cell, Real):
            return str(cell)
        number = float(cell)
        if name in ("share", "cumulative share"):
            return f"{number:.1%}"
        is_whole = abs(number) < 1e15 and (number.is_integer() or abs(number) >= 1000)
        return (f"{number:z.0f}" if is_whole else f"{number:#.4g}").replace("-", "−")

    return list(map(text, cells))
