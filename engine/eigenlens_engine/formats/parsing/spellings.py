"""What a cell's text stands for: a number however it is written, a mark for a missing value, or a word."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
import polars as pl

from eigenlens_engine.core.arrays import Bools, Floats, Ints


class Cell(IntEnum):
    BLANK = 0
    NUMBER = 1
    MISSING = 2  # wherever it stands
    ABSENT = 3  # missing among numbers, but a possible label: NA, None, -
    BELOW = 4  # a limit of detection
    ABOVE = 5
    INFINITE = 6
    WORD = 7


_MISSING = (
    r"(?i)^(-?nan|n/a|n\.a\.?|<na>|\?+|\\N|NULL|NaT"
    r"|#+|#[\p{L}/_0 ]+[!?]|#(n/a|na|nv|n/d|n/b)|err:\d+|-?1\.#(ind|qnan)0*)$"
)
_ABSENT = (
    r"^(NA|na|N/F|[-–—−.*_/]+|(?i:none|nil|missing|unknown|undetermined|no (data|c[tq]|peak)"
    r"|not (available|measured|determined|found)|n\.m\.?))$"
)
_BELOW = (
    r"^([<≤]=? ?([-+]?[\d.,]+([eE][-+]?\d+)?( ?%)?|(?i:l?lo[dq]|[mir]?dl|[lr]l|ld|lq|d\.l\.?))|ND|nd"
    r"|(?i:n\. ?d\.?|n/d|b\.?d\.?l\.?|b\.d\.?|bl[dq]|blo[dq]|lo[dq]|not detected|undetected"
    r"|below (lo[dq]|detection.*)))$"
)
_ABOVE = r"^([>≥]=? ?([\d.,]+([eE][-+]?\d+)?( ?%)?|(?i:u?lo[ql]))|OVER|OVRFLW|(?i:overflow)|TNTC)$"
_INFINITE = r"(?i)^[-+−]?(inf|infinity|∞|1\.#inf0*|[\d.]+e\+?\d{3,})$"

_NUMBER_LIKE = r"^[^\p{L}\d]*\d[^\p{L}]*([eED][^\p{L}]+)?$"
CODE = r"^(0[0-9]+|[0-9]{16,})$"  # digits that a float does not give back
MEASURE = r"^([-+−]?[0-9]+(?:[.,][0-9]+)?)(?: ?±.*|\*+| [\p{L}°%/]{1,8}[23²³]?)$"  # such as 1.5 mg or 2 ± 0.1
_EXPONENT = r"([eE][-+]?[0-9]+)?"
_WITH_POINT = rf"^[-+]?(([0-9]+|[1-9][0-9]{{0,2}}(,[0-9]{{2,3}})*,[0-9]{{3}})(\.[0-9]*)?|\.[0-9]+){_EXPONENT}$"
_WITH_COMMA = rf"^[-+]?(([0-9]+|[1-9][0-9]{{0,2}}(\.[0-9]{{3}})+)(,[0-9]+)?|,[0-9]+){_EXPONENT}$"
_SPACED = r"^[-+]?[0-9]{1,3}([ '’][0-9]{3})+([.,][0-9]+)?$"


@dataclass(frozen=True, eq=False)
class Numbers:
    """Texts read both ways. NaN where a way does not fit: “1,5” has no reading with a decimal point."""

    with_point: Floats
    with_comma: Floats

    @property
    def needs_point(self) -> Bools:
        return np.isfinite(self.with_point) & np.isnan(self.with_comma)

    @property
    def needs_comma(self) -> Bools:
        return np.isfinite(self.with_comma) & np.isnan(self.with_point)

    @property
    def is_ambiguous(self) -> Bools:
        return np.isfinite(self.with_point) & np.isfinite(self.with_comma) & (self.with_point != self.with_comma)

    def take(self, positions: Ints) -> "Numbers":
        return Numbers(self.with_point[positions], self.with_comma[positions])

    def values(self, prefers_comma: Bools | bool) -> Floats:
        is_comma = np.isnan(self.with_point) | (prefers_comma & ~np.isnan(self.with_comma))
        return np.where(is_comma, self.with_comma, self.with_point)


def may_be_numbers(texts: pl.Series) -> Bools:
    """A letter rules a text out, which spares most labels the many patterns."""
    return texts.str.contains(_NUMBER_LIKE).to_numpy()


def read_numbers(texts: pl.Series) -> Numbers:
    numbers = Numbers(np.full(len(texts), np.nan), np.full(len(texts), np.nan))
    possible = np.flatnonzero(may_be_numbers(texts))
    if len(possible):
        numbers.with_point[possible], numbers.with_comma[possible] = _both_ways(texts.gather(possible))
    return numbers


def any_numbers(texts: pl.Series, prefers_comma: bool) -> Floats:
    """Each text's value, or NaN, where nothing else is asked about it."""
    values = np.full(len(texts), np.nan) if prefers_comma else plain_numbers(texts)
    unread = np.flatnonzero(np.isnan(values))
    values[unread] = read_numbers(texts.gather(unread)).values(prefers_comma)
    return values


def _both_ways(texts: pl.Series) -> tuple[Floats, Floats]:
    text = pl.col("text")
    bare = (
        text.str.normalize("NFKC")
        .str.replace_all("[−–‒‐]", "-")
        .str.replace_all(r"^[$€£¥] ?| ?[%$€£¥]$|[\p{Cf}\x00]", "")
        .str.replace(r"^\(([0-9.,' ]+)\)$|^([0-9.,' ]+)-$", "-${1}${2}")
        .str.replace(r"^([-+])[ $€£¥]", "${1}")
        .str.replace(r"([0-9])D([-+][0-9])", "${1}e${2}")
        .str.strip_chars()
    )
    joined = pl.when(text.str.contains(_SPACED)).then(text.str.replace_all("[ '’]", "")).otherwise(text)
    point = pl.when(text.str.contains(_WITH_POINT)).then(text.str.replace_all(",", "", literal=True))
    comma = pl.when(text.str.contains(_WITH_COMMA)).then(
        text.str.replace_all(".", "", literal=True).str.replace(",", ".", literal=True)
    )
    frame = texts.to_frame("text").select(text=bare).select(text=joined).select(point=point, comma=comma)
    return plain_numbers(frame["point"]), plain_numbers(frame["comma"])


def plain_numbers(texts: pl.Series) -> Floats:
    """The fast way, for numbers as a program writes them. All else is NaN, infinities too."""
    values = texts.cast(pl.Float64, strict=False).to_numpy(writable=True)
    values[np.isinf(values)] = np.nan
    return values


def sort_words(texts: pl.Series, missing_marks: Sequence[str] = ()) -> Ints:
    """The `Cell` of each text that is not a number."""
    text = pl.col("text")
    sort = pl.when(text == "").then(int(Cell.BLANK)).when(text.is_in(list(missing_marks))).then(int(Cell.MISSING))
    for pattern, cell in (
        (_MISSING, Cell.MISSING),
        (_ABSENT, Cell.ABSENT),
        (_BELOW, Cell.BELOW),
        (_ABOVE, Cell.ABOVE),
        (_INFINITE, Cell.INFINITE),
    ):
        sort = sort.when(text.str.contains(pattern)).then(int(cell))
    return texts.to_frame("text").select(sort.otherwise(int(Cell.WORD)).cast(pl.Int8)).to_series().to_numpy()


def factorized(texts: pl.Series) -> tuple[Ints, pl.Series]:
    """Each text's position among the distinct ones, and those in order of appearance."""
    if len(texts) < 2:
        return np.zeros(len(texts), dtype=np.int32), texts
    numbered = texts.to_frame("text").with_row_index("at")
    firsts = numbered.select(pl.col("at").first().over("text")).to_series().to_numpy()
    is_first = firsts == np.arange(len(texts))
    return (np.cumsum(is_first, dtype=np.int32) - 1)[firsts], texts.filter(is_first)


def strings(texts: Sequence[str]) -> pl.Series:
    return pl.Series(values=texts, dtype=pl.String)
