"""Whether a table is long, with one value of one sample in each row, and which of its columns say what."""

from dataclasses import dataclass

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.formats.guess.sizes import explained
from eigenlens_engine.formats.guess.words import LISTED, VALUE, names_rows, tells_time, vote

_MOST_KEYS = 6
_FEWEST_VALUES = 12
_UNSAID = 0.9  # the most that the shape alone weighs: enough to pivot, and still a question


@dataclass(frozen=True, eq=False)
class Field:
    name: str
    codes: Ints  # from 0, alike for equal cells, empty ones too
    values: Floats | None  # if it holds numbers
    is_units: bool = False

    @property
    def n_levels(self) -> int:
        return int(self.codes.max()) + 1

    @property
    def may_name(self) -> bool:
        """Numbers name something only if their heading says so, or if each stands in equally many rows."""
        if self.values is None or names_rows(self.name) or vote(self.name) or tells_time(self.name):
            return True
        counts = np.bincount(self.codes)
        return bool(np.median(counts) > max(0.8 * counts.max(), 1))

    @property
    def counts_rows(self) -> bool:
        return self.values is not None and bool(np.all(np.diff(self.values) == 1))

    def follows(self, codes: Ints) -> bool:
        """Whether rows with one code have one cell."""
        some = np.empty(codes.max() + 1, dtype=self.codes.dtype)
        some[codes] = self.codes
        return bool(np.all(some[codes] == self.codes))


@dataclass(frozen=True, eq=False)
class Long:
    names: Field
    values: Field
    keys: tuple[Field, ...]
    weight: float  # above 0, the table is more likely long than not


def crossed(*codes: Ints) -> Ints:
    """A code from 0 for each combination."""
    joint = np.zeros(len(codes[0]), dtype=np.int64)
    for each in codes:
        joint = joint * (each.max() + 1) + each
        if joint.max() > 8 * len(joint):
            joint = np.unique(joint, return_inverse=True)[1]
    return (np.cumsum(np.bincount(joint) > 0) - 1)[joint]


def likeliest(fields: list[Field], names: Field | None, values: Field | None, keys: list[Field]) -> Long | None:
    """With those columns that the user chose."""
    free = [field for field in fields if field not in (names, values, *keys)]
    labels = [field for field in free if field.may_name and field.n_levels > 1]
    found = []
    for each in [names] if names else labels:
        if names or (2 * each.n_levels <= len(each.codes) and not each.is_units):
            own = keys or _keys(each, [field for field in labels if field is not each])
            rest = [field for field in free if field is not each and field not in own]
            found += _weighed(each, own, values, rest) if own else []
    return max(found, key=lambda long: long.weight, default=None)


def _keys(names: Field, candidates: list[Field]) -> list[Field]:
    """The fewest columns that tell a variable's rows apart, without splitting the samples more than that needs."""
    candidates = [field for field in candidates if not field.is_units and not field.follows(names.codes)]
    keys: list[Field] = []
    samples, cells = np.zeros_like(names.codes), names.codes
    while candidates and len(keys) < _MOST_KEYS and cells.max() + 1 < len(cells):
        trials = [(crossed(samples, field.codes), crossed(cells, field.codes)) for field in candidates]
        gains = [
            np.log((more_cells.max() + 1) / (cells.max() + 1)) - 0.7 * np.log((more.max() + 1) / (samples.max() + 1))
            for more, more_cells in trials
        ]
        # Of equals, a column of words makes the better name.
        best = max(range(len(gains)), key=lambda at: gains[at] * (1 if candidates[at].values is None else 0.9))
        if gains[best] <= 0:
            break
        keys.append(candidates.pop(best))
        samples, cells = trials[best]
    return keys


def _weighed(names: Field, keys: list[Field], values: Field | None, rest: list[Field]) -> list[Long]:
    samples = crossed(*(key.codes for key in keys))
    n_samples, n_cells = samples.max() + 1, crossed(samples, names.codes).max() + 1
    varying = [field for field in rest if not field.follows(samples) and not field.follows(names.codes)]
    measures = [field for field in varying if field.values is not None and not names_rows(field.name)]
    if not (values := values or max(measures, key=_like_values, default=None)) or values.values is None:
        return []
    # Neither a running number nor a “Ct mean” beside “Ct” is a measurement of its own.
    stem = values.name.casefold()
    others = [each for each in measures if not each.name.casefold().startswith(stem) and not each.counts_rows]
    by_name, by_sample = explained(values.values, names.codes), explained(values.values, samples)
    has_units = any(field.is_units and field.n_levels > 1 and field.follows(names.codes) for field in rest)
    said = 2.5 * vote(names.name) + 1.5 * (bool(LISTED.fullmatch(names.name)) + _like_values(values)[0]) + 2 * has_units
    signs = (
        # A designed experiment has this shape too, but its factors move the values less than a change of variable.
        3 * by_name - by_sample - 2.5,
        said + 0.5 * any(vote(key.name) < 0 for key in keys),
        -1.5 * (said <= 0) * ((values.n_levels < _FEWEST_VALUES) + (4 * n_cells < n_samples * names.n_levels)),
        min(np.log(names.n_levels / 6), 0.7) - (names.values is not None) - 2 * tells_time(names.name),
        # Several measurements in a row are a table as it stands.
        -min(len(others), 4) * (0.5 if said > 2 else 1.5),
        -(2 if said > 2 else 4) * (1 - n_cells / len(samples)),
        -1.5 * (n_samples < 5 and vote(names.name) < 1) - 5 * (n_cells < 2 * n_samples),
    )
    # Each visit of a subject may well be a sample, so a course in time is only ever asked about.
    most = 0.0 if tells_time(names.name) else np.inf if said > 0 else _UNSAID
    return [Long(names, values, tuple(keys), min(float(sum(signs)), most))]


def _like_values(field: Field) -> tuple[bool, int]:
    return bool(VALUE.fullmatch(field.name)), field.n_levels
