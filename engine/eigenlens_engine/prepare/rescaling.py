"""Normalising rows and transforming values."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.notices import Fix, Notice, counted, listed
from eigenlens_engine.core.progress import Progress, silent
from eigenlens_engine.maths.moments import chunk_rows
from eigenlens_engine.settings.preparation import Normalisation, Preparation, Transform

# Each function, and the value at or below which it has no finite result (or, for the root, none but 0).
_TRANSFORMS: dict[Transform, tuple[np.ufunc, float]] = {
    "log": (np.log, 0),
    "log2": (np.log2, 0),
    "log10": (np.log10, 0),
    "log1p": (np.log1p, -1),
    "sqrt": (np.sqrt, 0),
}


@dataclass(frozen=True, eq=False)
class Rescaler:
    """Row sums come before the transform, which needs amounts, and SNV after it, since it makes negative values."""

    normalisation: Normalisation = "none"
    transform: Transform = "none"
    floor: Floats | None = None  # for each column, what stands in for a value that the transform cannot take

    def rescaled(self, values: Floats, progress: Progress = silent) -> Floats:
        if self.normalisation == self.transform == "none":
            return values
        return _by_chunks(self._rescaled, values, progress)

    def unit(self, unit: str) -> str:
        if not unit or self.normalisation != "none":
            return ""
        return unit if self.transform == "none" else f"{self.transform} {unit}"

    def _rescaled(self, rows: Floats) -> Floats:
        if self.normalisation == "sum":
            rows = _shares(rows)
        if self.floor is not None:
            function, bound = _TRANSFORMS[self.transform]
            rows = function(np.where(rows > bound, rows, self.floor))
        return _standard_normal_variate(rows) if self.normalisation == "snv" else rows


def fit_rescaler(
    values: Floats, names: tuple[str, ...], settings: Preparation, progress: Progress = silent
) -> tuple[Rescaler, list[Notice]]:
    notices = _flat_row_notices(values, settings.normalisation)
    if settings.transform == "none":
        return Rescaler(settings.normalisation), notices
    if settings.normalisation == "sum":
        values = _by_chunks(_shares, values, progress)
    _, bound = _TRANSFORMS[settings.transform]
    if settings.transform == "sqrt":
        floor, outside = np.zeros(len(names)), (values < 0).sum(axis=0)
    else:
        inside = values > bound
        least = np.min(values, axis=0, where=inside, initial=np.inf)
        floor = np.maximum(np.where(np.isinf(least), 1.0, least / 2 + bound / 2), np.nextafter(bound, 1))
        outside = len(values) - inside.sum(axis=0)
    if outside.any():
        notices.append(
            _floor_notice(values, [names[place] for place in np.flatnonzero(outside)], outside.sum(), settings)
        )
    return Rescaler(settings.normalisation, settings.transform, floor), notices


def _floor_notice(values: Floats, names: list[str], count: int, settings: Preparation) -> Notice:
    what, instead = {
        "sqrt": ("below 0 had no square root", "0"),
        "log1p": ("of −1 or less had no log1p", "halfway from −1 to the column's smallest value above that"),
    }.get(settings.transform, ("of 0 or less had no logarithm", "half the column's smallest positive value"))
    text = f"{counted(count, 'value')} {what} and became {instead}, in {listed(names)}."
    label, transform = ("Use log1p", "log1p") if values.min() >= 0 else ("Do not transform", "none")
    return Notice("outside-transform", text, "warning", Fix(label, (("preparation.transform", transform),)))


def _flat_row_notices(values: Floats, normalisation: Normalisation) -> list[Notice]:
    if normalisation == "none":
        return []
    least, most = values.min(axis=1), values.max(axis=1)
    notices = []
    if flat := int(np.sum((least == most) & ((most == 0) | (normalisation == "snv")))):
        text = f"{counted(flat, 'row')} with one value throughout cannot be normalised, and became all 0."
        notices.append(Notice("flat-rows", text, "warning"))
    if normalisation == "sum" and least.min() < 0:
        text = "Some values are negative, so each row was divided by the sum of its absolute values."
        notices.append(Notice("negative-shares", text, "warning"))
    return notices


def _by_chunks(function: Callable[[Floats], Floats], values: Floats, progress: Progress) -> Floats:
    result = np.empty(values.shape)
    step = chunk_rows(values.shape[1])
    for start in range(0, len(values), step):
        progress(start / len(values), "Transforming the values")
        result[start : start + step] = function(values[start : start + step])
    return result


def _divided(rows: Floats, by: Floats) -> Floats:
    return rows / np.where(by > 0, by, 1.0)[:, None]


def _within_one(rows: Floats) -> Floats:
    """Rows whose sums and squares cannot overflow."""
    return _divided(rows, np.abs(rows).max(axis=1))


def _shares(rows: Floats) -> Floats:
    rows = _within_one(rows)
    return _divided(rows, np.abs(rows).sum(axis=1))


def _standard_normal_variate(rows: Floats) -> Floats:
    rows = _within_one(rows)
    rows -= rows.mean(axis=1, keepdims=True)
    return _divided(rows, np.sqrt(np.einsum("ij,ij->i", rows, rows) / max(rows.shape[1] - 1, 1)))
