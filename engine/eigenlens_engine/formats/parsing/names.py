"""Column names and their units."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from eigenlens_engine.core.arrays import Bools
from eigenlens_engine.core.notices import counted, listed
from eigenlens_engine.formats.reading import Reading, quoted

FRACTION = "fraction"  # the unit of a cell that a spreadsheet shows as 10.5%, and holds as 0.105

_SYMBOL = (
    r"(?:[fpnuµμmcdhkKMG]?(?:g|m|[lL]|s|mol|M|Pa|Hz|V|W|J|eV|eq|Eq|Bq|Da|cal|bar|Ω|Wh)|[mµμud]S|mA|kN|pp[mbt]v?|cps|psu"
    r"|PSU|NTU|min|sec|hr?s?|days?|yrs?|years?|ha|ft|in|lbs?|oz|mph|mmHg|rpm|bpm|dB|I?U|AU|a\.u\.|counts?|pcs|units?"
    r"|(?:wt|mass|vol|at|mol)?\.? ?%|‰|[°º] ?[CF]?|deg(?:rees?)? ?[CF]?|EUR|USD|[$€£]|cells|CFU|percent|ratio)"
    r"(?:\^?[-⁻]?[123¹²³])?"
)
_UNIT = re.compile(rf"{_SYMBOL}(?:[ ./·*]{{1,3}}(?:{_SYMBOL}|d|K))*|1/{_SYMBOL}|[\[(].{{1,20}}[\])]")
_IN_BRACKETS = re.compile(r"[(\[]([^()\[\]]{1,20})[)\]]$")
_PLAIN_UNIT = re.compile(r"[CFKNA]|[a-zµμ/]+")
_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\u200b\ufeff]")


def is_unit(text: str) -> bool:
    return len(text) <= 24 and bool(_UNIT.fullmatch(text))


def bare_unit(text: str) -> str:
    unit = text[1:-1].strip() if text[:1] in "([" and text[-1:] in ")]" else text
    return "" if unit in ("-", "–", "—") else unit


def unit_in(name: str) -> str:
    """“mass (g)” gives g. The name keeps its brackets, since features are named as in the file."""
    match = _IN_BRACKETS.search(name) if name.endswith((")", "]")) else None
    return match[1] if match and (is_unit(match[1]) or _PLAIN_UNIT.fullmatch(match[1])) else ""


def tidy(text: str) -> str:
    if text.isascii() and text.isprintable():
        return text
    return re.sub(r"\s+", " ", unicodedata.normalize("NFC", _INVISIBLE.sub("", text))).strip()


def note_empty_columns(names: Sequence[str], is_kept: Bools, reading: Reading) -> None:
    """A separator at the end of the lines makes no column to speak of."""
    skipped = [at for at in np.flatnonzero(~is_kept).tolist() if names[at] or at < len(names) - 1]
    if empty := [quoted(names[at]) if names[at] else f"column {at + 1}" for at in skipped]:
        reading.note("skipped-columns", f"{counted(len(empty), 'empty column')} skipped: {listed(empty)}.")


def unique_names(written: Sequence[str], reading: Reading) -> list[str]:
    """Blank names become “column 3”, and a repeated one “mass_2”."""
    names = [tidy(name) or f"column {position}" for position, name in enumerate(written, 1)]
    taken = set(names)
    if len(taken) == len(names):
        return names
    last_number: dict[str, int] = {}
    for position, name in enumerate(names):
        if name not in last_number:
            last_number[name] = 1
            continue
        while names[position] in taken:
            last_number[name] += 1
            names[position] = f"{name}_{last_number[name]}"
        taken.add(names[position])
        reading.repeated |= {name, names[position]}
    repeated = [quoted(name) for name, number in last_number.items() if number > 1]
    text = f"{counted(len(repeated), 'name')} used more than once, and numbered (_2, _3): {listed(repeated)}."
    reading.note("repeated-names", text)
    return names
