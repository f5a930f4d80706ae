"""Values that were read as they stand, and probably mean something else. The reader and the health check both ask."""

import numpy as np

from eigenlens_engine.core.dataset import Dataset
from eigenlens_engine.core.notices import Fix, Notice, listed
from eigenlens_engine.formats.reading import option_fix, quoted
from eigenlens_engine.settings.reading import ReadOptions

_CODES = (9, 77, 88, 97, 98, 99, 777, 888, 997, 998, 999, 9999, -1, -7, -8, -9, -77, -88, -99)
_MOST_STEPS = 11
_FEWEST_ROWS = 20
_MOST_QUESTIONS = 2000
_MOST_CELLS = 2_000_000
_SURPRISE = 0.01  # the chance of a warning where the gaps fall at random


def codes_among_answers(data: Dataset, options: ReadOptions) -> Notice | None:
    """Such as 99 among answers of 1 to 5."""
    found: dict[int, list[str]] = {}
    top = data.numbers[:_FEWEST_ROWS]
    if len(top) < _FEWEST_ROWS or top.shape[1] > _MOST_QUESTIONS:
        return None
    n_others = np.sum(~np.isin(top, (*range(_MOST_STEPS), *_CODES)) & ~np.isnan(top), axis=0).tolist()
    columns = [column for column in data.features if column.kind == "number" and not n_others[column.slot]]
    for column in columns:
        values = data.values(column)[:10_000]
        levels = np.unique(values[~np.isnan(values)])
        scale = levels[~np.isin(levels, _CODES) | ((levels == 9) & (7 in levels or 8 in levels))]
        if len(scale) < 2 or scale[0] not in (0, 1) or np.any(np.diff(scale) != 1) or len(scale) > _MOST_STEPS:
            continue
        # A 9 or a -1 may well be a count or a step, unless the scale starts at 1 and ends well before.
        for code in np.setdiff1d(levels, scale).astype(int).tolist():
            if abs(code) > 9 or code < -1 or (scale[0] == 1 and len(scale) > 3):
                found.setdefault(code, []).append(column.name)
    if not found:
        return None
    marks = [str(code) for code in found]
    names = list(dict.fromkeys(name for own in found.values() for name in own))
    text = (
        f"{listed(marks)} stands far from the few answers in {listed(names, 4)}, and was read as a number. "
        f"If it means “no answer”, use --missing-mark {marks[0]}."
    )
    fix = option_fix(f"Read {listed(marks)} as missing", missing_marks=(*options.missing_marks, *marks))
    return Notice("answer-codes", text, "warning", fix)


def gaps_by_class(data: Dataset) -> Notice | None:
    """Features that one class nearly lacks and the others have. Filling them in hides the very difference."""
    if data.target is None or not data.target.is_categorical:
        return None
    columns = [column for column in data.features if column.kind == "number"]
    step = max(data.n_samples * len(columns) // _MOST_CELLS, 1)
    is_gap = np.isnan(data.matrix(columns)[::step])
    if not len(gappy := np.flatnonzero(is_gap.any(axis=0))):
        return None
    groups = data.groups(data.target)
    codes = groups.codes[::step]
    is_gap, codes = is_gap[codes >= 0][:, gappy], codes[codes >= 0]
    n_gaps, classes = is_gap.sum(axis=0), np.unique(codes)
    log_factorials = np.concatenate([[0], np.cumsum(np.log(np.arange(1, len(codes) + 1)))])

    def log_ways(n: int, k: np.ndarray) -> np.ndarray:
        return log_factorials[n] - log_factorials[k] - log_factorials[n - k]

    found = {}
    for code in classes.tolist() if classes[1:].size else ():
        size, inside = int(np.sum(codes == code)), is_gap[codes == code].sum(axis=0)
        rest, outside = len(codes) - size, n_gaps - inside
        # The hypergeometric chance of this split; those that are more uneven still add little to it.
        chance = np.exp(log_ways(size, inside) + log_ways(rest, outside) - log_ways(len(codes), n_gaps))
        is_found = (inside >= 0.8 * size) & (inside / size - outside / rest >= 0.5)
        for at in gappy[is_found & (chance * len(gappy) * len(classes) < _SURPRISE)]:
            found[columns[at].name] = f"{columns[at].name} (in {quoted(groups.labels[code])})"
    if not found:
        return None
    text = (
        f"The missing values follow {quoted(data.target.name)}: {listed(list(found.values()), 3)}. Filling them in "
        "from the other rows hides that difference."
    )
    if any(notice.code == "below-limit" and notice.fix for notice in data.notices):
        text += " If they are below the detection limit, use --below-limit half."
        return Notice("gaps-by-class", text, "warning", option_fix("Use half the limit", below_limit="half"))
    return Notice(
        "gaps-by-class", text, "warning", Fix("Leave them out", roles=tuple((name, "ignored") for name in found))
    )
