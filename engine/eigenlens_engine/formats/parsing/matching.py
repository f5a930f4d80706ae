"""Finds a first table's columns in a second that writes their names or units in another way."""

import re
import unicodedata
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from eigenlens_engine.core.errors import ReadError
from eigenlens_engine.formats.parsing.names import FRACTION
from eigenlens_engine.formats.reading import quoted

_POSITION = re.compile(r"x?(\d+)(?:[.,](\d+))?([^\W\d].*)?")  # 900, 900.0nm, or X900 as R renames it
_FACTORS = {(FRACTION, "%"): 100.0, ("%", FRACTION): 0.01}


def matched_names(units: Mapping[str, str], wanted: Sequence[str]) -> dict[str, str]:
    """The wanted name for each column in `units` that is spelled or rounded otherwise, where it alone can be meant."""
    absent = [name for name in wanted if name not in units]
    spare = sorted(units.keys() - set(wanted)) if absent else []
    by_spelling = defaultdict(list)
    for found in spare:
        by_spelling[_folded(found)].append(found)
    pairs = {(found, name) for name in absent for found in by_spelling.get(_folded(name), ())}
    pairs |= set(_same_positions({found: units[found] for found in spare}, absent))
    n_wanted, n_found = Counter(found for found, _ in pairs), Counter(name for _, name in pairs)
    return {found: name for found, name in sorted(pairs) if n_wanted[found] == n_found[name] == 1}


def unit_factor(name: str, unit: str, file: str, first_unit: str) -> float:
    """What brings a column to the unit that it has in the first table."""
    if not unit or not first_unit or _plain(unit) == _plain(first_unit):
        return 1.0
    if (unit, first_unit) not in _FACTORS:
        raise ReadError(f"{quoted(name)} is in {unit} in {file}, but in {first_unit} in the first table. Convert it.")
    return _FACTORS[unit, first_unit]


def _same_positions(units: Mapping[str, str], wanted: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Pairs of neighbouring points of a spectrum, of which one may be the other rounded."""
    points = sorted((*position, found) for found in units if (position := _position(found)))
    for name in wanted:
        if position := _position(name):
            value, decimals, unit = position
            at = bisect(points, value, key=lambda point: point[0])
            near = points[max(at - 2, 0) : at + 2]
            least = min((abs(point[0] - value) for point in near), default=0)
            for other, its_decimals, its_unit, found in near:
                is_rounded = least == abs(other - value) <= 0.5001 * 0.1 ** min(decimals, its_decimals)
                if is_rounded and len({unit, its_unit or _folded(units[found])} - {""}) < 2:
                    yield found, name


def _position(name: str) -> tuple[float, int, str] | None:
    """Its value, its number of decimals and its unit."""
    match = _POSITION.fullmatch(_folded(name))
    return (float(f"{match[1]}.{match[2] or 0}"), len(match[2] or ""), match[3] or "") if match else None


def _folded(text: str) -> str:
    return re.sub(r"[\s_()\[\]]", "", text.casefold())


def _plain(unit: str) -> str:
    """Case counts, since mM is not mm, but not for the litre."""
    return re.sub(r"[\s^]", "", unicodedata.normalize("NFKC", unit)).translate(str.maketrans("μL−º", "ul-°"))
