"""What a report holds, as plain data. It is gathered on a worker."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from numbers import Integral, Real

from eigenlens_engine.core.notices import Notice
from eigenlens_engine.core.tables import Cells, ResultTable
from eigenlens_engine.export.account import Facts
from eigenlens_engine.export.workbook import shown_title
from eigenlens_engine.figures.composite import Printable

_FIRST_ROWS, _MOST_COLUMNS = 10, 8


@dataclass(frozen=True, eq=False)
class Exhibit:
    id: str
    figure: Printable
    caption: str


@dataclass(frozen=True)
class TableText:
    """As much of a table as a page has room for, as text."""

    title: str
    extent: str  # empty if it is whole
    names: list[str]
    is_number: list[bool]
    rows: list[tuple[str, ...]]


@dataclass(eq=False)
class Section:
    title: str
    headline: str = ""  # for the summary
    findings: list[str] = field(default_factory=list)
    facts: Facts = field(default_factory=list)
    exhibits: list[Exhibit] = field(default_factory=list)
    excerpts: list[TableText] = field(default_factory=list)
    tables: list[ResultTable] = field(default_factory=list)  # whole, for the files
    methods: list[str] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    problem: str = ""  # why it could not be computed, or not to its end

    @property
    def is_empty(self) -> bool:
        return not any((self.findings, self.facts, self.exhibits, self.excerpts, self.tables, self.methods))

    @property
    def steps(self) -> list[str]:
        """The preparation is also listed in its own section, since each later result depends on it."""
        return self.methods if self.title == "Preparation" else []

    def show(self, table: ResultTable, whole_rows: int) -> None:
        self.excerpts += [_excerpt(table, whole_rows)] if table.n_rows else []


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


def _excerpt(table: ResultTable, whole_rows: int) -> TableText:
    n_rows = table.n_rows if table.n_rows <= whole_rows else _FIRST_ROWS
    columns = [(name, cells[:n_rows]) for name, cells in table.columns[:_MOST_COLUMNS]]
    sizes = ((n_rows, table.n_rows, "rows"), (len(columns), len(table.columns), "columns"))
    cut = " and ".join(f"{shown} of {whole:,} {what}" for shown, whole, what in sizes if shown < whole)
    return TableText(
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
