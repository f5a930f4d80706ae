"""Which separator a text table uses: the one that gives rows of equal length with numbers in them."""

import csv
import re
from collections import Counter

from eigenlens_engine.settings.reading import ALIGNED, WHITESPACE

_CANDIDATES = (",", "\t", ";", "|", WHITESPACE, ALIGNED)
_SAMPLED_LINES = 60
_SAMPLED_CHARACTERS = 300_000
_SAMPLED_CELLS = 40
_NUMBER = re.compile(r"[-+−<]?[.,]?\d[\d.,]*([eE][-+]?\d+)?%?")
_COMMA_NUMBER = re.compile(r"[-+−]?\d[\d.]*(,\d+)?")
_SPACED_CELLS = {
    WHITESPACE: re.compile(r'"((?:[^"]|"")*)"(?![^ \t])|([^ \t]+)'),
    ALIGNED: re.compile(r'"((?:[^"]|"")*)"(?![^ \t])|([^ \t]+(?: [^ \t]+)*)'),
}
# A cell that still holds another separator suggests that the line was cut in the wrong places.
_UNCUT = {",": re.compile(r"[;\t|]|\d +[-\d]")}
_UNCUT_ELSE = re.compile(r"[,;\t|]")


def split_on_spaces(line: str, separator: str) -> list[str]:
    line = re.sub(r"[ \xa0]{2,}", "  ", line) if "\xa0" in line else line
    return [bare or inside.replace('""', '"') for inside, bare in _SPACED_CELLS[separator].findall(line)]


def detect_separator(head: str, decimal: str | None) -> str:
    lines = [line for line in head.split("\n", 2000)[:2000] if line.strip()]
    lines = [line for line in lines if not line.startswith("#")] or lines
    if not lines:
        return ","
    if _is_one_column(lines, decimal):
        return "\t"
    n_sampled = min(_SAMPLED_LINES, max(_SAMPLED_CHARACTERS // max(map(len, lines)), 4))
    sample = lines[:: -max(len(lines) // n_sampled, 1)]
    scores = {separator: _score(sample, separator) for separator in _CANDIDATES}
    best = max(scores, key=scores.__getitem__)
    if best in _SPACED_CELLS:
        # A long preamble, split on its spaces, can outvote a short table at the end.
        return next((other for other in ",\t;" if _score(lines[-4:], other) > 0.6), best)
    return best


def _is_one_column(lines: list[str], decimal: str | None) -> bool:
    """A name without a comma, over numbers such as -12,5."""
    if not _COMMA_NUMBER.fullmatch(lines[-1].strip()):
        return False
    numbers = [bool(_COMMA_NUMBER.fullmatch(line.strip())) for line in lines]
    if not all(numbers[numbers.index(True) :]) or decimal == ".":
        return False
    start = numbers.index(True)
    return decimal == "," if start == 0 else not _UNCUT_ELSE.search(lines[start - 1])


def _score(lines: list[str], separator: str) -> float:
    rows = [_split(line, separator) for line in lines if separator in line or separator in _SPACED_CELLS]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0.0
    width = max(widths, key=lambda width: widths[width] * width)
    typical = [[cell.strip() for cell in row[:_SAMPLED_CELLS]] for row in rows if len(row) == width]
    words = [[cell for cell in row if cell and not _NUMBER.fullmatch(cell)] for row in typical]
    n_filled = sum(bool(cell) for row in typical for cell in row)
    numeric = 1 - sum(map(len, words)) / max(n_filled, 1)
    uncut = sum(any(map(_UNCUT.get(separator, _UNCUT_ELSE).search, row)) for row in words) / len(typical)
    # Rows of another length count a little: some programs leave out the empty cells at the end.
    regular = (len(typical) + 0.3 * (widths.total() - len(typical))) / len(lines)
    return regular * (0.1 + numeric) * (1 - 0.8 * uncut) * (0.4 if separator in _SPACED_CELLS else 1)


def _split(line: str, separator: str) -> list[str]:
    if separator in _SPACED_CELLS:
        return split_on_spaces(line, separator) if " " in line or "\t" in line or "\xa0" in line else [line]
    if '"' not in line:
        return line.split(separator)
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return [line]
