"""What was done to the data, in sentences that can go into a paper."""

import numpy as np

from eigenlens_engine.core.notices import counted, listed
from eigenlens_engine.prepare.stages import RowState, full_table, prepared, row_states
from eigenlens_engine.settings.preparation import Preparation
from eigenlens_engine.sources.loading import source_stream
from eigenlens_engine.stages import Run

_TRANSFORMS = {
    "log": "natural logarithm",
    "log2": "base-2 logarithm",
    "log10": "base-10 logarithm",
    "log1p": "natural logarithm of 1 + x",
    "sqrt": "square root",
}


def preparation_steps(run: Run) -> list[str]:
    """In the order in which they are taken."""
    derived = run.read(lambda recipe: recipe.derived)
    steps = [f"“{column.name}” was computed as {column.formula}." for column in derived]
    return steps + _row_steps(run) + feature_steps(run, {notice.code for notice in prepared(run).preparer.notices})


def _row_steps(run: Run) -> list[str]:
    states, filters = row_states(run), run.read(lambda recipe: recipe.preparation.filters)
    counts = np.bincount(states, minlength=len(RowState)).tolist()
    tests = joined([f"“{each}”" for each in filters])
    if source_stream(run):  # the counts would be those of its sample
        excluded, missing = run.read(lambda recipe: (recipe.excluded_rows, recipe.preparation.missing))
        taken = [
            (bool(excluded), f"{_were(len(excluded), 'sample')} excluded by hand."),
            (bool(filters), f"Only samples with {tests} were kept."),
            (missing == "drop-rows", "Samples with missing values were left out."),
        ]
        return [text for is_taken, text in taken if is_taken]
    steps = []
    if count := counts[RowState.EXCLUDED]:
        rows = full_table(run).row_ids[states == RowState.EXCLUDED] + 1
        which = f"{'row' if count == 1 else 'rows'} {listed(list(map(str, rows.tolist())), 30)}"
        steps.append(f"{_were(count, 'sample')} excluded by hand ({which}).")
    if filters:
        steps.append(f"Only samples with {tests} were kept, which left out {counts[RowState.FILTERED]:,}.")
    if count := counts[RowState.INCOMPLETE]:
        steps.append(f"{_were(count, 'sample')} left out for missing values.")
    return steps


def feature_steps(run: Run, codes: set[str]) -> list[str]:
    """`codes` are those of the preparer's notices, which tell the steps that had something to do."""
    settings = run.read(lambda recipe: recipe.preparation)
    percent = 0 if settings.missing == "drop-columns" else settings.most_missing_percent
    fault = {0: "missing values", 100: "no values"}.get(percent, f"over {percent}% of their values missing")
    transform = _TRANSFORMS.get(settings.transform)
    steps = [
        ("missing-columns" in codes, f"Features with {fault} were left out."),
        ("constant-columns" in codes, "Constant features were left out."),
        ("missing-filled" in codes, f"Missing values were filled {_filling(settings)}."),
        (settings.normalisation == "sum", "Each sample was divided by its sum."),
        (bool(transform), f"The values were transformed by the {transform}."),
        ("outside-transform" in codes, f"Values outside its domain were first replaced by {_floor(settings)}."),
        (settings.normalisation == "snv", "Each sample was centred and scaled (standard normal variate)."),
        ("most-variable" in codes, f"The {settings.most_variable:,} features of largest variance were kept."),
        ("one-hot" in codes, "Categories were coded as 0/1 columns."),
    ]
    return [text for is_taken, text in steps if is_taken]


def _filling(settings: Preparation) -> str:
    return {
        "median": "with the feature's median",
        "half-minimum": "with half the feature's smallest positive value",
        "neighbours": f"from the {counted(settings.fill_neighbours, 'nearest sample')}",
        "pca": f"by iterative PCA with up to {counted(settings.fill_components, 'component')}",
    }.get(settings.missing, "with the feature's mean")


def _floor(settings: Preparation) -> str:
    floors = {"sqrt": "0", "log1p": "the midpoint of −1 and the feature's smallest value above it"}
    return floors.get(settings.transform, "half the feature's smallest positive value")


def _were(count: int, noun: str) -> str:
    return f"{counted(count, noun)} {'was' if count == 1 else 'were'}"


def joined(parts: list[str]) -> str:
    """'a, b and c'."""
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))
