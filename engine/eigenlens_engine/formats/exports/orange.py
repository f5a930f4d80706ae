"""Orange's tables: a row of kinds and a row of roles below the names, or both as a prefix such as cD#."""

import re
from itertools import chain

from eigenlens_engine.core.dataset import Kind, Role
from eigenlens_engine.core.notices import listed
from eigenlens_engine.formats.exports.features import Runs
from eigenlens_engine.formats.guess.layout import Layout
from eigenlens_engine.formats.parsing.body import read_body
from eigenlens_engine.formats.parsing.cells import Cells
from eigenlens_engine.formats.parsing.rows import Rows
from eigenlens_engine.formats.reading import Reading, quoted

_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("c", "continuous", "numeric", "n"), "number"),
    **dict.fromkeys(("d", "discrete", "categorical"), "category"),
    **dict.fromkeys(("s", "string", "text"), "text"),
    **dict.fromkeys(("t", "time"), "date"),
}
_ROLES: dict[str, Role] = {
    **dict.fromkeys(("c", "class"), "target"),
    **dict.fromkeys(("m", "meta", "w", "weight"), "annotation"),
    **dict.fromkeys(("i", "ignore"), "ignored"),
}
_PREFIXED = re.compile(r"(?:([cmi]?)([CDST]?)#)?(.*)", re.DOTALL)
_MOST_TITLE_ROWS = 10
_SEEN_COLUMNS = 50


def header_of(top: Rows, row: int) -> int | None:
    if row > _MOST_TITLE_ROWS:
        return None
    for header in range(max(row - 4, 0), row + 1):
        if _rows_below(top, header):
            return header
    names = list(filter(None, top.row(row, _SEEN_COLUMNS)))
    return row if 2 * sum(bool(re.match(r"[cmi]?[CDST]#\D", name)) for name in names) > len(names) else None


def read(top: Rows, header: int, later: Runs, reading: Reading) -> Cells:
    names, start = top.row(header), header + 1
    if below := _rows_below(top, header):
        kinds, flags = ((top.row(row) + [""] * len(names))[: len(names)] for row in below)
        start = below[1] + 1
    else:
        flags, kinds, names = map(list, zip(*(_PREFIXED.findall(name)[0] for name in names), strict=True))
    cells = Cells(names, [""] * len(names))
    # With no measurement beside them, discrete columns of 0 and 1 are what there is to analyse.
    has_numbers = any(_KINDS.get(written.casefold()) == "number" for written in kinds)
    for at, (written, flag) in enumerate(zip(kinds, flags, strict=True)):
        kind = _KINDS.get(written.casefold(), "category" if written else None)
        if kind and kind != "number" and (has_numbers or flag or kind != "category"):
            cells.declared[at] = kind
        if written and written.casefold() not in _KINDS:
            cells.orders[at] = _words(written)
        if role := next((_ROLES[word] for word in _words(flag.casefold()) if word in _ROLES), None):
            role = "annotation" if role == "target" and role in cells.roles.values() else role
            cells.roles[at] = (
                "id" if (role, kind) == ("annotation", "text") and "id" not in cells.roles.values() else role
            )
    if stated := [f"{quoted(names[at])} ({role})" for at, role in cells.roles.items()]:
        reading.note("stated-roles", f"Not features, as the header in Orange's form states: {listed(stated)}.")
    return read_body(chain([top.part(start)], later), Layout(names, cells.units, 0), reading, cells)


def _rows_below(top: Rows, header: int) -> tuple[int, int] | None:
    """Those of the kinds and of the roles. The second may be empty, and someone may have added a column of remarks."""
    filled = [row for row in range(header, min(header + 5, len(top))) if top.n_filled[row]]
    if len(filled) < 3 or filled[0] != header:
        return None
    kinds, flags = (list(filter(None, top.row(row, _SEEN_COLUMNS))) for row in filled[1:3])
    n_named = sum(kind in _KINDS for kind in kinds)
    n_spare = int(n_named > 2 and kinds[-1] not in _KINDS)
    are_kinds = n_named > 0 and all(kind in _KINDS or len(_words(kind)) > 1 for kind in kinds[: len(kinds) - n_spare])
    if not are_kinds or not (n_named > 1 or len(kinds) == min(top.n_filled[header], _SEEN_COLUMNS)):
        return None
    are_flags = [all(word in _ROLES or "=" in word for word in _words(flag.casefold())) for flag in flags]
    if all(are_flags) or (n_spare and len(flags) > 1 and all(are_flags[:-1])):
        return filled[1], filled[2]
    return (filled[1], filled[1] + 1) if filled[2] > filled[1] + 1 else None


def _words(text: str) -> list[str]:
    return [word.replace("\\ ", " ") for word in re.split(r"(?<!\\) +", text) if word]
