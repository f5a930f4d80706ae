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
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|\.\d+)([eE][-+]?\d+)?|NA|NaN|")
_COUNT = re.compile(r"(?i)num_?reads|(est|expected|raw|read)_counts?|unstranded|.*\.[bs]am")
_SUMMARY = re.compile(
    r"__.*|N_(unmapped|multimapping|noFeature|ambiguous)|no_feature|ambiguous|too_low_aQual|not_aligned"
    r"|alignment_not_unique"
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
    signals: dict[str, int]  # the columns of numbers, by name; the counts are the first


def count_text(text: str) -> CountText | None:
    """None unless it starts as names with one number each, or with a column that a counting program names."""
    lines = [line for line in text.replace('"', "").splitlines() if line.strip(" \t,;") and line[0] != "#"]
    if len(lines) < _FEWEST_NAMES:
        return None
    separator = next((mark for mark in "\t;," if mark in lines[-1]), None)
    first, *rows = ([cell.strip() for cell in line.split(separator)] for line in lines[:_PROBED_LINES])
    if len(rows[-1]) < 2 or any(len(row) != len(rows[-1]) for row in rows):
        return None
    first = [""] * (len(rows[0]) - len(first)) + first  # R writes no name above the names
    header = [] if _NUMBER.fullmatch(first[-1]) else first
    names = header or (_STAR if first[0].startswith("N_") and len(first) == len(_STAR) else [""] * len(first))
    numeric = [at for at in range(1, len(rows[0])) if all(_NUMBER.fullmatch(row[at]) for row in rows)]
    counted = [at for at in numeric if len(first) == 2 or _COUNT.fullmatch(names[at])]
    if len(counted) != 1 or len({row[0] for row in rows}) < len(rows):
        return None
    # A sample's own file may name its column, as featureCounts does.
    others = [at for at in numeric if at not in counted and not re.search(r"(?i)length|start|end", names[at])]
    return CountText(
        lines[bool(header) :], separator, header, {"counts": counted[0]} | {names[at]: at for at in others}
    )


def counts_of(text: CountText, reading: Reading) -> Counts:
    column = text.signals[(signals := list(text.signals))[chosen_block(signals, reading)]]
    rows = [line.split(text.separator) for line in text.lines]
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
            values = np.array([float(cell.strip().replace(",", ".").replace("NA", "") or "nan") for cell in cells])
    except (ValueError, IndexError) as error:
        raise damaged(reading, "not every line has a number") from error
    if len(set(names)) < len(names):
        seen: set[str] = set()
        twice = next(name for name in names if name in seen or seen.add(name))  # type: ignore[func-returns-value]
        raise ReadError(f"{reading.name} lists {quoted(twice)} twice, so its counts cannot be matched by name.")
    return Counts(names, values)
