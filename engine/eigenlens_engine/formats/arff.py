"""Weka's ARFF, dense or sparse. Nominal attributes are labels, even where they are digits."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from eigenlens_engine.core.dataset import Kind
from eigenlens_engine.core.errors import ReadError
from eigenlens_engine.formats.guess.layout import Layout
from eigenlens_engine.formats.parsing.body import read_body
from eigenlens_engine.formats.parsing.cells import Cells
from eigenlens_engine.formats.parsing.rows import Rows
from eigenlens_engine.formats.reading import Reading, quoted
from eigenlens_engine.formats.text_files import Piece

_CELLS_AT_ONCE = 200_000
_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_START = re.compile(r"(?:[ \t]*(?:%[^\n]*)?\n)*+[ \t]*@relation\b", re.IGNORECASE)
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.+)", re.IGNORECASE)
_VALUE = re.compile(rf"(?:^|[,\t])\s*((?:\d+ +)?(?:{_QUOTED})|[^,\t]*)")
_WEIGHT = re.compile(r",\s*\{[\d.]+\}$")
_KINDS: dict[str, Kind] = {"string": "text", "date": "date"}


def is_arff(head: str) -> bool:
    return bool(_START.match(head))


def read_arff(pieces: Iterator[Piece], reading: Reading) -> Cells:
    every_line = enumerate(chain.from_iterable(piece.text.split("\n") for piece in pieces))
    lines = ((number, text) for number, line in every_line if (text := line.strip()) and not text.startswith("%"))
    cells = Cells([], [])
    unwritten = []  # what a sparse row leaves out: zero, or a nominal attribute's first value
    for _, line in lines:
        if line.lower().startswith("@data"):
            break
        if not (attribute := _ATTRIBUTE.match(line)):
            continue
        name, declared = _unquoted(attribute[1]), attribute[2]
        word = declared.split()[0].lower()
        if word == "relational":
            raise ReadError(f"{quoted(name)} in {reading.name} is a relational attribute, which a table cannot hold.")
        if kind := "category" if declared.startswith("{") else _KINDS.get(word):
            cells.declared[len(cells.names)] = kind
        unwritten.append(_unquoted(_VALUE.findall(declared.strip("{} "))[0]) if kind == "category" else "0")
        cells.names.append(name)
        cells.units.append("")
    if not cells.names:
        raise ReadError(f"{reading.name} has no @attribute lines, so its columns are not known.")

    def runs() -> Iterator[Rows]:
        yield Rows.of([], 0)
        while run := list(islice(lines, max(_CELLS_AT_ONCE // len(unwritten), 1))):
            yield Rows.of([_values(line, unwritten, number, reading) for number, line in run], run[0][0])

    return read_body(runs(), Layout(cells.names, cells.units, 0), reading, cells)


def _values(line: str, unwritten: list[str], number: int, reading: Reading) -> list[str]:
    line = _WEIGHT.sub("", line) if line.endswith("}") else line
    if not line.startswith("{"):
        is_plain = not any(mark in line for mark in "'\"\t")
        return line.split(",") if is_plain else [_unquoted(value) for value in _VALUE.findall(line)]
    values = unwritten.copy()
    for entry in filter(None, _VALUE.findall(line.strip("{} "))):
        position, _, value = entry.partition(" ")
        if not position.isdecimal() or len(position) > 9 or int(position) >= len(values):
            raise ReadError(f"Line {number + 1:,} of {reading.name} has {quoted(entry)}, which names no attribute.")
        values[int(position)] = _unquoted(value)
    return values


def _unquoted(value: str) -> str:
    value = value.strip()
    is_quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "'\""
    return re.sub(r"\\(.)", r"\1", value[1:-1]) if is_quoted else value
