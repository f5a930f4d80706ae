"""What every reader of spectra returns, and the choices that they share."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.errors import EigenlensError, ReadError
from eigenlens_engine.formats.reading import Reading

# In the order in which they are preferred, where a file holds several.
MEASURES = {
    "absorbance": r"absorb|^(abs|a)\b|log ?\(?1/[rt]",
    "Kubelka-Munk": r"kubelka",
    "reflectance": r"reflect|^(% ?r|r ?%|r$)",
    "transmittance": r"transmi|^(% ?t|t ?%|t$)",
}
_PREFERRED = (*MEASURES.values(), r"processed|subtracted|corrected", r"raman|intens|count", r"sample|scope")
_AUXILIARY = re.compile(r"(?i)^dark(?! subtr)|dark spectrum|reference|background|interferogram|phase|imag|pixel|index")


@dataclass(frozen=True, eq=False)
class Spectrum:
    x: Floats
    y: Floats
    unit: str = ""  # of x, as `known_unit` spells it
    measure: str = ""  # what y is, in the file's words
    title: str = ""  # what tells it from others in its file


@lru_cache(maxsize=1)  # most files of a folder share one
def even_grid(first: float, last: float, count: int) -> Floats:
    return np.linspace(first, last, count)


@lru_cache(maxsize=64)
def measure_of(text: str) -> str:
    """One of `MEASURES`, or empty. Two that differ cannot be compared."""
    return next((name for name, words in MEASURES.items() if re.search(words, text.lower())), "")


def chosen_block(names: Sequence[str], reading: Reading) -> int:
    """Of what a file holds for one sample: the user's choice, or that of the fit, or else the finished spectrum."""
    if len(names) == 1:
        return 0
    if reading.like and reading.like.found.sheet in names:
        chosen: str | None = reading.like.found.sheet
    else:
        chosen = None if reading.like else reading.chosen_table(names)
    if chosen is None:
        own = [name for name in names if not _AUXILIARY.search(name)] or names
        chosen = next((name for words in _PREFERRED for name in own if re.search(words, name.lower())), own[0])
    reading.took_table(chosen, [name for name in names if name != chosen], "signal")
    return names.index(chosen)


def in_order(spectrum: Spectrum, reading: Reading) -> Spectrum:
    """With positions that only rise or only fall. Where detectors overlap, they do not."""
    x, y = spectrum.x, spectrum.y
    if not np.isfinite(x).all() or x[0] == x[-1]:
        raise damaged(reading)
    if ((x[1:] > x[:-1]) if x[0] < x[-1] else (x[1:] < x[:-1])).all():
        return spectrum
    reading.note("spectrum-sorted", "Points out of order were sorted, and those at one position averaged.")
    positions, places, counts = np.unique(x, return_inverse=True, return_counts=True)
    return replace(spectrum, x=positions, y=np.bincount(places, y) / counts)


def damaged(reading: Reading, detail: str = "") -> ReadError:
    return ReadError(f"{reading.name} is damaged or cut short{detail and f': {detail}'}. Copy or export it again.")


@contextmanager
def parsing(reading: Reading) -> Iterator[None]:
    """The libraries fail on a damaged file in whatever way its bytes lead them."""
    try:
        yield
    except EigenlensError:
        raise
    except Exception as error:
        raise damaged(reading) from error
