"""A report is read by people who never saw a command, so the engine's mentions of flags are taken out of it."""

import re
from dataclasses import replace

from eigenlens_engine.core.tables import ResultTable
from eigenlens_engine.export.contents import Report, Section
from eigenlens_widgets.controls.labels import without_flags

_FLAG = re.compile(r"(?<![\w-])--[a-z]")
_QUOTED = re.compile(r"“[^”]*”")
_ASIDE = re.compile(r" \([^()“”]*(?<![\w-])--[a-z][^()]*\)")
_ADVISING_TABLES = ("Health checks",)


def for_readers(report: Report) -> Report:
    return replace(report, sections=[_section(section) for section in report.sections])


def flagless(text: str) -> str:
    """Where the window has no name for a flag's control, the advice to use it goes. The finding before it stays."""
    if not _has_flag(text):
        return text
    sentences = re.split(r"(?<=[.?]) (?=[A-Z“])(?![^“]*”)", _ASIDE.sub("", without_flags(text, has_button=False)))
    first, others = sentences[0], [sentence for sentence in sentences[1:] if not _has_flag(sentence)]
    if _has_flag(first):
        clauses = re.split(r"(?=[,;:] )(?![^“]*”)", first)
        kept = "".join(clauses[: next(at for at, clause in enumerate(clauses) if _has_flag(clause))])
        first = f"{kept}." if kept else re.sub(r"(?<![\w-])--([a-z-]+)", r"“\1”", first)
    return " ".join([first, *others])


def _has_flag(text: str) -> bool:
    return "--" in text and bool(_FLAG.search(_QUOTED.sub("", text)))


def _section(section: Section) -> Section:
    return replace(
        section,
        headline=flagless(section.headline),
        problem=flagless(section.problem),
        findings=[*map(flagless, section.findings)],
        facts=[(name, flagless(text)) for name, text in section.facts],
        exhibits=[replace(exhibit, caption=flagless(exhibit.caption)) for exhibit in section.exhibits],
        excerpts=[replace(one, rows=[tuple(map(flagless, row)) for row in one.rows]) for one in section.excerpts],
        tables=[_table(table) if table.title in _ADVISING_TABLES else table for table in section.tables],
        notices=[replace(notice, text=flagless(notice.text)) for notice in section.notices],
    )


def _table(table: ResultTable) -> ResultTable:
    columns = [
        (name, [flagless(one) if isinstance(one, str) else one for one in cells]) for name, cells in table.columns
    ]
    return replace(table, columns=columns)
