"""The axis of a spectrum. The features' names hold it ("900 nm"), so it survives every step, model and export."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.figure import Axis

# A unit's quantity, and how files spell the unit, in small letters and without spaces.
_UNITS = {
    "nm": ("Wavelength", r"nm|nanomet(er|re)s?"),
    "µm": ("Wavelength", r"[µμu]m|micromet(er|re)s?|microns?"),
    "Å": ("Wavelength", r"å|angstroms?"),
    "cm⁻¹": ("Wavenumber", r"cm[\^.]?[-−–⁻.][1¹]|1?/cm|wavenumbers?|ramanshift"),
    "ppm": ("Chemical shift", r"ppm"),
    "m/z": ("Mass to charge", r"m/z"),
    "min": ("Time", r"min|minutes"),
    **{unit: ("Frequency", unit.lower()) for unit in ("Hz", "kHz", "MHz", "GHz", "THz")},
    **{unit: ("Energy", unit.lower()) for unit in ("eV", "keV", "MeV")},
}
_DESCENDING = ("cm⁻¹", "ppm")
# In "band-1" the hyphen is no minus sign, and in "nir.1100" the point no decimal one.
_NUMBERED = re.compile(r"(|\D+?(?<=[ _=])|\D+)(-?(?:\d+(?:[.,]\d+)?|[.,]\d+)(?:[eE][-+]\d+)?)(.*)", re.DOTALL)
_FEWEST_POINTS = 3
_NEIGHBOURS = 4  # on each side of a step, to say what is usual there
_GAP = 1.5  # times the usual step
_MOST_LONE_CUTS = 4
_MOST_DECIMALS = 12


@dataclass(frozen=True, eq=False)
class SpectralAxis:
    positions: Floats  # rising or falling, in the order of the features
    places: Ints  # which of the features are its points: not a derived column, say
    unit: str = ""
    prefix: str = ""  # of each name, such as X
    suffix: str = ""
    unnamed: str = "Position in the spectrum"  # the title where there is no unit

    @classmethod
    def of_points(cls, positions: Floats, unit: str) -> "SpectralAxis":
        return cls(positions, np.arange(len(positions)), unit, suffix=f" {unit}" if unit else "")

    @property
    def title(self) -> str:
        return f"{_UNITS[self.unit][0]} ({self.unit})" if self.unit else self.unnamed

    @property
    def descends(self) -> bool:
        """Whether it is drawn from high to low. Without a unit, it is drawn as the table has it."""
        return self.unit in _DESCENDING if self.unit else bool(self.positions[0] > self.positions[-1])

    @cached_property
    def stretches(self) -> tuple[slice, ...]:
        """The runs of points between the gaps. A gap is a step far longer than those around it."""
        steps = np.abs(np.diff(self.positions))
        if len(steps) < 2 or steps.max() <= _GAP * steps.min():
            return (slice(0, len(self.positions)),)
        around = sliding_window_view(np.pad(steps, _NEIGHBOURS, "reflect"), 2 * _NEIGHBOURS + 1)
        # Rounded names make steps uneven by one in the last digit.
        slack = 0.75 * 10.0 ** -_decimals(self.positions, 1e-6 * steps.min())
        excess = steps - _GAP * np.median(around, axis=1)
        # Rounding recurs along the axis. A few lone long steps are points that were cut out.
        n_doubtful = np.count_nonzero((excess > 0) & (excess <= slack))
        is_rounding = n_doubtful > min(_MOST_LONE_CUTS, len(steps) // 10)
        starts = np.flatnonzero(excess > slack * is_rounding) + 1
        return tuple(slice(*ends) for ends in pairwise([0, *starts.tolist(), len(self.positions)]))

    def broken(self, values: Floats) -> Floats:
        """With a NaN in each gap along the last axis, at which a drawn curve breaks."""
        gaps = [stretch.start for stretch in self.stretches[1:]]
        return np.insert(np.asarray(values, dtype=np.float64), gaps, np.nan, axis=-1)

    @property
    def drawn(self) -> Axis:
        return Axis(self.title, reverse=self.descends)

    def at(self, positions: Floats) -> "SpectralAxis":
        """Another grid, whose names are written alike."""
        return replace(self, positions=positions, places=np.arange(len(positions)))

    def names(self) -> tuple[str, ...]:
        """With as many decimals as place each point to a thousandth of a step."""
        steps = np.abs(np.diff(self.positions))
        decimals = _decimals(self.positions, 1e-3 * steps.min() if len(steps) else 1e-6)
        return tuple([f"{self.prefix}{value:z.{decimals}f}{self.suffix}" for value in self.positions.tolist()])


def known_unit(text: str) -> str:
    """The unit of an axis that a text such as "1/CM" or "Wavelength (nm)" ends in or is; empty if there is none."""
    words = re.findall(r"[^\s_()\[\],;:=]+", text.lower().replace("raman shift", "ramanshift"))[-4:]
    tails = ["".join(words[start:]).strip(".") for start in range(len(words))]
    tails += [tail.rpartition("/")[2] for tail in tails]
    return next((unit for tail in tails for unit, (_, form) in _UNITS.items() if re.fullmatch(form, tail)), "")


@lru_cache(maxsize=4)  # each step asks again in each fold
def axis_of(names: tuple[str, ...], units: tuple[str, ...] = ()) -> SpectralAxis | None:
    """Of names that differ only in a number which rises or falls, if they are most. gene1, gene2 ... do that too."""
    matches = [_NUMBERED.fullmatch(name) for name in names]
    forms = [match and (match[1], match[3]) for match in matches]
    form, count = max(Counter(filter(None, forms)).items(), key=lambda pair: pair[1], default=(("", ""), 0))
    if count < _FEWEST_POINTS or 2 * count <= len(names):
        return None
    places = np.flatnonzero([each == form for each in forms])
    numbers = [match[2] for match, each in zip(matches, forms, strict=True) if match and each == form]
    positions = np.array([float(number.replace(",", ".")) for number in numbers])
    prefix, suffix = form
    steps = np.diff(positions)
    if not np.isfinite(positions).all() or not ((steps > 0).all() or (steps < 0).all()):
        return None
    # A row of units may hold the axis's, but ppm and minutes there are those of the values.
    stated = known_unit(units[places[0]]) if units else ""
    unit = known_unit(suffix) or known_unit(prefix) or ("" if stated in ("ppm", "min") else stated)
    return SpectralAxis(positions, places, unit, prefix, suffix)


def _decimals(values: Floats, tolerance: float) -> int:
    """The fewest that write the values this closely."""
    close = (n for n in range(_MOST_DECIMALS) if np.abs(values.round(n) - values).max() <= tolerance)
    return next(close, _MOST_DECIMALS)
