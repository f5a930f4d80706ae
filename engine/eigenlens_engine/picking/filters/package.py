"""What mrmr-selection itself supplies: two more kinds of relevance, and a second opinion."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.errors import SettingsError
from eigenlens_engine.core.progress import Progress, silent
from eigenlens_engine.picking.candidates.problem import Problem
from eigenlens_engine.settings.selection import Relevance

_COLUMNS_AT_ONCE = 25  # the package has no progress hook, so it gets the columns in runs


@contextmanager
def _package() -> Iterator[Any]:
    # Importing it silences every warning of the process.
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        import mrmr

        yield mrmr


def package_relevance(problem: Problem, relevance: Relevance, progress: Progress = silent) -> Floats:
    """By feature: a category gets the sum of its levels' importances, or the largest of their distances."""
    if relevance == "ks" and not problem.target.is_class:
        raise SettingsError("Kolmogorov–Smirnov relevance compares classes. For a numeric target use F or the forest.")
    layout = problem.features.layout
    progress(None, "Loading mrmr-selection")
    with _package() as mrmr:
        by_column = _relevance_function(mrmr, problem, relevance, progress)(*_frames(problem)).to_numpy(np.float64)
    return layout.total(by_column) if relevance == "forest" else np.maximum.reduceat(by_column, layout.starts)


def package_picks(problem: Problem, relevance: Relevance, k: int, progress: Progress = silent) -> tuple[int, ...]:
    """The package's own picks among features that are all numbers."""
    progress(None, "Loading mrmr-selection")
    with _package() as mrmr:
        steps = iter(range(k))

        def redundancy(target_column: int, features: list[int], X: Any) -> Any:
            share = next(steps) / k
            return _in_runs(
                lambda run: mrmr.pandas.correlation(target_column, run, X, n_jobs=1),
                features,
                lambda done, _: progress(share + (done or 0) / k, "Running mrmr-selection"),
            )

        select = mrmr.mrmr_classif if problem.target.is_class else mrmr.mrmr_regression
        function = _relevance_function(mrmr, problem, relevance, progress)
        picks = select(*_frames(problem), k, relevance=function, redundancy=redundancy, n_jobs=1, show_progress=False)
    return tuple(int(pick) for pick in picks)


def _frames(problem: Problem) -> tuple[Any, Any]:
    import pandas as pd

    # Centred, since the package loses its digits on a large offset.
    values = problem.features.values
    return pd.DataFrame(values - values.mean(axis=0)), pd.Series(problem.target.values)


def _relevance_function(mrmr: Any, problem: Problem, relevance: Relevance, progress: Progress) -> Callable[..., Any]:
    kind = "classif" if problem.target.is_class else "regression"

    def function(X: Any, y: Any) -> Any:
        if relevance == "forest":
            progress(None, "Growing a random forest")
            # Trees work in float32, which columns of any size fit once they are scaled.
            return getattr(mrmr.pandas, f"random_forest_{kind}")(X / X.abs().max().replace(0, 1), y)
        score = getattr(mrmr.pandas, f"{relevance}_{kind}")
        return _in_runs(lambda run: score(X[run], y, n_jobs=1), list(X.columns), progress)

    return function


def _in_runs(work: Callable[[list[int]], Any], columns: list[int], progress: Progress) -> Any:
    import pandas as pd

    parts = []
    for start in range(0, len(columns), _COLUMNS_AT_ONCE):
        progress(start / len(columns), "Running mrmr-selection")
        parts.append(work(columns[start : start + _COLUMNS_AT_ONCE]))
    return pd.concat(parts)
