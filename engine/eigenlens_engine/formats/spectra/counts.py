"""One sample's counts as text: a name and a number on each line, as HTSeq, STAR, salmon or kallisto write them."""

import re
from dataclasses import dataclass

import numpy as np

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.errors import ReadError
from eigenlens_engine.formats.reading import Reading, quoted
from eigenlens_engine.formats.spectra.spectrum import chosen_block, damaged

_FEWEST_NAMES = 10
_PROBED_LINES = 50
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|\.\d+)([eE][-+]?\d+)?|(?i:#?n/?an?)")
_MISSING = re.compile(r"(?i)^(#?n/?a)?$")
_COUNT = re.compile(r"(?i)num_?reads|(est|expected|raw|read)_counts?|unstranded|.*\.[bs]am")
_SUMMARY = re.compile(
    r"__.*|N_(unmapped|multimapping|noFeature|ambiguous)|no_feature|ambiguous|too_low_aQual|not_aligned"
    r"|alignment_not_unique|Total|TOTAL"
)
_STAR = ["gene", "unstranded", "forward strand", "reverse strand"]


@dataclass(frozen=True, eq=False)
class Counts:
    names: list[str]
    values: Floats


@dataclass(frozen=True, eq=False)
class CountText:
    lines: list[str]
    separator: str | None
    header: list[str]  # empty if there is none
    above: list[str]  # other lines before the counts
    signals: dict[str, int]  # the columns of numbers, by name; the counts are the first


def count_text(text: str) -> CountText | None:
    """None unless it starts as names with one number each, or with a column that a counting program names."""
    lines = [line for line in text.replace('"', "").splitlines() if line.strip(" \t,;") and line[0] != "#"]
    if len(lines) < _FEWEST_NAMES:
        return None
    middle = lines[len(lines) // 2]
    separator = next((mark for mark in "\t;," if mark in middle), None)

    def cells(line: str) -> list[str]:
        return [cell.strip() for cell in line.rstrip(f" {separator or ''}").split(separator)]

    width = len(cells(middle))
    rows = [cells(line) for line in lines[:_PROBED_LINES]]
    start = next((at for at, row in enumerate(rows) if len(row) == width and _NUMBER.fullmatch(row[-1])), len(rows))
    if width < 2 or len(rows) - start < _FEWEST_NAMES - 1:
        return None
    # R writes no name above the names.
    header = next((["", *row][-width:] for row in rows[:start] if max(width - 1, 2) <= len(row) <= width), [])
    above = [line for line, row in zip(lines, rows[:start], strict=False) if ["", *row][-width:] != header]
    rows = [row for row in rows[start:] if len(row) == width]
    names = header or (_STAR if rows[0][0].startswith("N_") and width == len(_STAR) else [""] * width)
    numeric = [at for at in range(1, width) if np.mean([bool(_NUMBER.fullmatch(row[at])) for row in rows]) > 0.8]
    counted = [at for at in numeric if width == 2 or _COUNT.fullmatch(names[at])]
    if len(counted) != 1 or len({row[0] for row in rows}) < len(rows):
        return None
    # A sample's own file may name its column, as featureCounts does.
    others = [at for at in numeric if at not in counted and not re.search(r"(?i)length|start|end", names[at])]
    return CountText(lines[start:], separator, header, above, {"counts": counted[0]} | {names[at]: at for at in others})


def counts_of(text: CountText, reading: Reading) -> Counts:
    column = text.signals[(signals := list(text.signals))[chosen_block(signals, reading)]]
    rows = [line.split(text.separator) for line in text.lines]
    if text.above:
        reading.warn("title-rows", f"Lines above the counts were left out, such as {quoted(text.above[-1])}.")
    ends = rows[:6] + rows[-6:]
    if summaries := list(dict.fromkeys(row[0] for row in ends if _SUMMARY.fullmatch(row[0]))):
        rows = [row for row in rows if row[0] not in summaries]
        reading.note("summary-rows", f"The counter's summary lines are no features: {', '.join(summaries)}.")
    names = [row[0].strip() for row in rows]
    try:
        cells = [row[column] for row in rows]
        try:
            values = np.array(cells, dtype=float)
        except ValueError:
            values = np.array([float(_MISSING.sub("nan", cell.strip().replace(",", "."))) for cell in cells])
    except (ValueError, IndexError) as error:
        raise damaged(reading, "not every line has a number") from error
    dotted = [cell for cell in cells[:_PROBED_LINES] if "." in cell] if text.separator == ";" else []
    if dotted and all(re.fullmatch(r"\s*\d{1,3}\.\d{3}\s*", cell) for cell in dotted):
        advice = "If the point marks thousands, save the counts without it."
        reading.warn("ambiguous-numbers", f"{quoted(dotted[0])} was read as a decimal number. {advice}")
    if len(set(names)) < len(names):
        seen: set[str] = set()
        twice = next(name for name in names if name in seen or seen.add(name))  # type: ignore[func-returns-value]
        raise ReadError(f"{reading.name} lists {quoted(twice)} twice, so its counts cannot be matched by name.")
    return Counts(names, values)
