"""QC samples and blanks: rows that steps learn from and plots show, but that no model is fitted to."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from eigenlens_engine.core.arrays import Bools
from eigenlens_engine.core.dataset import Column, Dataset
from eigenlens_engine.core.errors import SettingsError
from eigenlens_engine.core.notices import Fix, Notice, counted, joined, listed
from eigenlens_engine.core.rows import Rows
from eigenlens_engine.prepare.steps import step_of
from eigenlens_engine.settings.preparation import Control, Marking, Preparation

NOUNS: dict[Control, str] = {"qc": "QC sample", "blanks": "blank"}
_USUAL: dict[Control, re.Pattern[str]] = {
    "qc": re.compile(
        r"(?<![a-z])(p|pool(ed)?)?qcs?(?![a-z])|^quality[ _-]?controls?$|^pool(ed)?([ _-]?sample)?$", re.I
    ),
    "blanks": re.compile(r"(?<![a-z])(blanks?|blk)(?![a-z])", re.I),
}
_MOST_SEARCHED_LABELS = 20_000
_FEWEST_FEATURES = 10  # in a narrower table, “QC” is as likely a province and “blank” an answer


def marked_rows(data: Dataset, marking: Marking, kind: Control) -> Bools:
    if not marking.column:
        return np.zeros(data.n_samples, dtype=bool)
    groups = data.groups(column := data.column(marking.column))
    wanted = {label.casefold() for label in marking.labels or ["1"] * (column.kind == "number")}
    marks = [label.casefold() in wanted if wanted else bool(_USUAL[kind].search(label)) for label in groups.labels]
    return np.array([*marks, False])[groups.codes]


def suggested(data: Dataset, kind: Control) -> Marking | None:
    """The column with the usual labels on the most rows, but on no more than half; a category before a name."""
    texts = [c for c in data.columns if c.kind in ("category", "text") and len(c.labels) <= _MOST_SEARCHED_LABELS]
    flags = [c for c in data.columns if c.kind == "number" and c.role != "feature" and _USUAL[kind].fullmatch(c.name)]
    markings = [Marking(column.name) for column in (*sorted(texts, key=_unlikeliness), *flags)]
    counts = {marking: int(marked_rows(data, marking, kind).sum()) for marking in markings}
    return max((one for one in markings if 0 < counts[one] <= data.n_samples / 2), key=counts.__getitem__, default=None)


def _unlikeliness(column: Column) -> tuple[bool, int]:
    return "type" not in column.name.casefold(), len(column.labels)


def asked_for(settings: Preparation) -> tuple[tuple[Control, Marking | None], ...]:
    """None stands for the usual labels. A step that needs either kind sets both apart, since neither is a sample."""
    is_needed = any(step_of(use).controls for use in settings.steps if use.on)
    chosen: dict[Control, Marking] = {"qc": settings.qc, "blanks": settings.blanks}
    return tuple((kind, one if one.column else None) for kind, one in chosen.items() if one.column or is_needed)


def markings_in(data: Dataset, asked: Sequence[tuple[Control, Marking | None]]) -> dict[Control, Marking]:
    for kind, marking in asked:
        undo = Fix(f"Mark no {NOUNS[kind]}s", ((f"preparation.{kind}", Marking()),))
        if marking and marking.column not in data.by_name:
            raise SettingsError(f"{data.name} has no column “{marking.column}” to mark the {NOUNS[kind]}s.", undo)
        if marking and not marked_rows(data, marking, kind).any():
            labels = listed(data.groups(data.column(marking.column)).labels)
            raise SettingsError(f"No row is marked as a {NOUNS[kind]} in “{marking.column}”. It has {labels}.", undo)
    return {kind: found for kind, marking in asked if (found := marking or suggested(data, kind))}


def suggestion(data: Dataset, taken: Sequence[Control]) -> Notice | None:
    """Of the kinds that are not set apart yet."""
    if len(data.features) < _FEWEST_FEATURES:
        return None
    found = {kind: marking for kind in NOUNS if kind not in taken and (marking := suggested(data, kind))}
    if not found:
        return None
    sizes = joined([counted(int(marked_rows(data, one, kind).sum()), NOUNS[kind]) for kind, one in found.items()])
    where = joined([f"“{name}”" for name in dict.fromkeys(one.column for one in found.values())])
    first = next(iter(found))
    text = f"By {where}, the rows include {sizes}. They count as samples until set apart (see --{first})."
    changes = tuple((f"preparation.{kind}", marking) for kind, marking in found.items())
    return Notice("controls-found", text, "warning", Fix("Set them apart", changes))


def gathered(parts: Sequence[Dataset], like: Rows[Dataset]) -> Dataset:
    """Chunks as one table. Columns whose codes differ from chunk to chunk are left empty."""
    numbers, codes, ids = (
        np.concatenate([getattr(part, name) for part in parts]) for name in ("numbers", "codes", "row_ids")
    )
    codes[:, [column.slot for column in like.sample.columns if column.name in like.unlisted]] = -1
    return replace(like.sample, numbers=numbers, codes=codes, row_ids=ids)


def controls_size(data: Dataset) -> str:
    """Such as "17 QC samples and 4 blanks"; empty if there are none."""
    return joined([counted(rows.n_samples, noun) for kind, noun in NOUNS.items() if (rows := getattr(data, kind))])
