"""Noise in triplicate, with classes that have nothing to do with it."""

import numpy as np
import pandas as pd

from eigenlens_engine.recipe import Recipe
from eigenlens_engine.settings.source import Source

SUBJECTS = np.arange(60) // 3


def recipe_of(folder, frame, target=None, **settings):
    """Every role but the target's is guessed."""
    frame.to_csv(path := folder / "table.csv", index=False)
    return Recipe(Source("table", (str(path),)), roles=((target, "target"),) if target else (), **settings)


def replicated(spread=0.05, **columns):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(20, 30))[SUBJECTS] + spread * rng.normal(size=(60, 30))
    measured = {f"m{place}": column for place, column in enumerate(values.T)}
    return pd.DataFrame({**columns, **measured, "kind": np.where(SUBJECTS < 10, "a", "b")})
