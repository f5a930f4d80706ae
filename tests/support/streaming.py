"""Tables that are streamed in many small chunks, beside the same tables in memory."""

import numpy as np
import polars as pl

from eigenlens_engine.recipe import Recipe
from eigenlens_engine.settings.compute import ComputeSettings
from eigenlens_engine.settings.source import Source
from eigenlens_engine.sources.loading import source_rows
from eigenlens_engine.stages import Run

N_ROWS = 9000
SMALL = ComputeSettings(memory_limit=1_000_000)


def measurements(n_rows=N_ROWS):
    """With a large offset, gaps, a constant, and a class and a value that first appear at the very end."""
    random = np.random.default_rng(1)
    codes = random.integers(0, 3, n_rows)
    values = random.standard_normal((n_rows, 6)) @ random.standard_normal((6, 6)) + np.outer(codes, [1, 0, 2, 0, 0, 1])
    values[:, 0] += 1e6
    values[random.random(n_rows) < 0.02, 2] = np.nan
    classes = np.array(["ant", "bee", "cod"], dtype=object)[codes]
    classes[-7:], classes[5::1000] = "eel", None
    late = np.zeros(n_rows)
    late[-20::3] = 2.5
    columns = {f"x{at}": values[:, at].round(6) for at in range(6)}
    columns |= {"flat": np.full(n_rows, 0.1), "late": late, "site": random.choice(["n", "s", "w"], n_rows)}
    return pl.DataFrame({"n": np.arange(n_rows) + 1, **columns, "class": classes.tolist()}, nan_to_null=True)


def both_ways(path, changes=None, compute=SMALL):
    """A run that streams, and one that holds the table."""
    recipe = Recipe(Source(paths=(str(path),))).changed(changes or {})
    streamed, held = Run(recipe.changed({"compute": compute})), Run(recipe)
    assert not source_rows(streamed).is_one_chunk
    assert source_rows(held).is_one_chunk
    return streamed, held


def notice(run, code):
    return next(one.text for one in run.notices if one.code == code)


def assert_same(ours, theirs, tolerance=1e-9):
    np.testing.assert_allclose(ours, theirs, rtol=tolerance, atol=tolerance)
