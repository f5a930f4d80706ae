"""One attempt to read a source: what was asked for, and what has been found out so far."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from eigenlens_engine.core.errors import SettingsError
from eigenlens_engine.core.notices import Fix, Notice, listed
from eigenlens_engine.core.progress import Progress, silent
from eigenlens_engine.settings.reading import ReadOptions, ResolvedReading

_OPTIONS = "source.options."


@dataclass
class Reading:
    """It outlives a failure, so that the preview can show how far the reader came."""

    name: str  # of the file being read
    options: ReadOptions
    progress: Progress = silent
    enough_cells: int | None = None  # a preview stops after about this many
    is_streamed: bool = False  # rows are passed on, not held, so the limits of a table do not apply
    like: ResolvedReading | None = None  # a first table, which this one is to be read like
    wanted: Sequence[str] = ()  # the columns of that one which are looked for
    format: str | None = None  # its key among the known formats
    found: ReadOptions = field(default_factory=ReadOptions)  # the choices in force, detected or given
    sheets: tuple[str, ...] = ()
    intensities: tuple[str, ...] = ()
    long_columns: tuple[str, ...] = ()  # the names in a table that may be long
    first_rows: list[list[str]] = field(default_factory=list)  # as they stand in the file
    missing_marks: dict[str, int] = field(default_factory=dict)  # with how often each was read as missing
    decimals: dict[str, str] = field(default_factory=dict)  # of the columns whose mark is not the table's
    limits: dict[str, float] = field(default_factory=dict)  # by column: what stands for a limit that is not written
    repeated: set[str] = field(default_factory=set)  # the unique names of the columns that shared one
    is_partial: bool = False
    notices: list[Notice] = field(default_factory=list)

    def settle(self, **choices: Any) -> None:
        self.found = replace(self.found, **choices)

    def report(self, share: float | None) -> None:
        self.progress(share, f"Reading {self.name}")

    def has_enough(self, n_cells: int) -> bool:
        """Whether to leave the rest unread. Ask only when there is a rest."""
        self.is_partial = self.enough_cells is not None and n_cells >= self.enough_cells
        return self.is_partial

    def chosen_table(self, names: Sequence[str]) -> str | None:
        """Which of a file's several tables the user asked for: by name, in any case, or by its number from 1."""
        self.sheets, chosen = tuple(names), self.options.sheet
        if chosen is None or chosen in names:
            return chosen
        spellings = {str(number): name for number, name in enumerate(names, 1)}
        spellings |= {name.casefold(): name for name in names}
        if chosen.casefold() not in spellings:
            known = listed([quoted(name) for name in names], 10)
            raise SettingsError(f"{self.name} has nothing called {quoted(chosen)}. It has {known}.")
        return spellings[chosen.casefold()]

    def took_table(self, name: str, others: Sequence[str], noun: str = "table") -> None:
        """Where the reader made the choice, the user is told what else there is."""
        self.settle(sheet=name)
        if others and self.options.sheet is None:
            rest = listed([quoted(other) for other in others])
            text = f"The {noun} {quoted(name)} was read. For {rest}, use Import options or --sheet."
            self.note("sheet", text, None if others[1:] else option_fix(f"Read {rest}", sheet=others[0]))

    def note(self, code: str, text: str, fix: Fix | None = None) -> None:
        self.notices.append(Notice(code, text, fix=fix))

    def warn(self, code: str, text: str, fix: Fix | None = None) -> None:
        self.notices.append(Notice(code, text, "warning", fix))

    def ask(self, code: str, text: str, other: Fix) -> None:
        """Another reading is about as likely. The window shows both, and a command says this first."""
        self.notices.insert(0, Notice(code, text, "warning", other, "headline"))


def is_question(notice: Notice) -> bool:
    changes = notice.fix.changes if notice.fix and notice.rank == "headline" else ()
    return bool(changes) and all(path.startswith(_OPTIONS) for path, _ in changes)


def choices_in(fix: Fix) -> dict[str, Any]:
    return {path.removeprefix(_OPTIONS): value for path, value in fix.changes}


def option_fix(label: str, **choices: object) -> Fix:
    return Fix(label, tuple((_OPTIONS + name, value) for name, value in choices.items()))


def quoted(text: str, most: int = 40) -> str:
    """A user's text, short and on one line, for a message."""
    line = " ".join(text[: 4 * most].split())
    return f"“{line if len(line) <= most else line[: most - 1] + '…'}”"
