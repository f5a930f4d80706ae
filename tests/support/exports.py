import runpy

import numpy as np
import pandas as pd

from eigenlens_engine.recipe import Recipe
from eigenlens_engine.settings.source import Source

AWKWARD = ["<img src=x onerror=alert(1)>", "conc<LOD", 'it\'s "5"', "=SUM(A1)"]


def study(n_rows=60, n_features=7, seed=0, gaps=False):
    """Positive, correlated measurements of three unequal classes, with an amount that depends on them."""
    random = np.random.default_rng(seed)
    codes = random.permutation(np.minimum(np.arange(n_rows) % 4, 2))
    mixed = random.standard_normal((n_rows, n_features)) + random.standard_normal((n_rows, 1))
    values = np.exp(0.3 * (mixed + 0.9 * random.standard_normal((3, n_features))[codes])) * np.arange(1, n_features + 1)
    amount = values[:, 0] * 2 - values[:, 1] + 0.3 * random.standard_normal(n_rows)
    if gaps:
        values[random.random(values.shape) < 0.04] = np.nan
        values[::2, -1] = np.nan
    frame = pd.DataFrame(values, columns=[f"x{place}" for place in range(n_features)])
    return frame.assign(amount=amount, kind=np.array(["ant", "bee", "cod"])[codes])


def awkward_study():
    frame = study().drop(columns="amount").rename(columns={f"x{place}": name for place, name in enumerate(AWKWARD)})
    return frame.assign(kind=frame["kind"].map(dict(zip(["ant", "bee", "cod"], AWKWARD, strict=False))))


def study_recipe(folder, frame, target="kind", roles=(), **changes):
    """`a__b` is the path a.b."""
    frame.to_csv(folder / "study.csv", index=False)
    chosen = (*([(target, "target")] if target else []), *roles)
    recipe = Recipe(Source(paths=(str(folder / "study.csv"),)), roles=chosen)
    return recipe.changed({"selection.k": 3} | {name.replace("__", "."): value for name, value in changes.items()})


def script_results(path):
    return runpy.run_path(str(path))
