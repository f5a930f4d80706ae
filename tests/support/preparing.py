"""Small datasets and recipes for the tests of preparation."""

import numpy as np
import pandas as pd

from eigenlens_engine.core.dataset import Column, Dataset
from eigenlens_engine.recipe import Recipe
from eigenlens_engine.settings.source import Source


def dataset_of(columns):
    """Every column is a feature. One that holds strings is a category, with None for missing."""
    frame = pd.DataFrame(columns)
    numbers, codes, described = [], [], []
    for name, cells in frame.items():
        if cells.dtype.kind in "fi":
            described.append(Column(str(name), "number", len(numbers)))
            numbers.append(cells.to_numpy(float))
        else:
            found, labels = pd.factorize(cells, sort=True)
            described.append(Column(str(name), "category", len(codes), labels=tuple(labels)))
            codes.append(found)
    blocks = np.reshape(numbers, (-1, len(frame))).T, np.reshape(codes, (-1, len(frame))).T.astype(np.int32)
    return Dataset("test", tuple(described), *blocks, np.arange(len(frame)))


def recipe_of(folder, columns, target=None, **changes):
    """The columns as a CSV file, all features but the target, whatever would be guessed. `a__b` is the path a.b."""
    frame = pd.DataFrame(columns)
    path = folder / "table.csv"
    frame.to_csv(path, index=False)
    roles = tuple((name, "target" if name == target else "feature") for name in frame.columns)
    recipe = Recipe(Source(paths=(str(path),)), roles=roles)
    return recipe.changed({name.replace("__", "."): value for name, value in changes.items()})


def fixed(recipe, holder):
    """The recipe after the one-click remedy of a notice, a check or an error."""
    return recipe.fixed(holder.fix)
