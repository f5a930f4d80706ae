import numpy as np
import pandas as pd

from eigenlens_engine.recipe import Recipe
from eigenlens_engine.settings.source import Source
from eigenlens_engine.stages import Run


def frame_of(values, target, prefix="x"):
    frame = pd.DataFrame(values, columns=[f"{prefix}{place}" for place in range(np.shape(values)[1])])
    return frame.assign(y=target)


def saved(folder, frame, name="table.csv"):
    frame.to_csv(folder / name, index=False)
    return folder / name


def recipe_for(path, target="y", features=(), replicates=None, **settings):
    """`settings` are paths below "selection", with __ for the dot."""
    recipe = Recipe(Source(paths=(str(path),)), roles=((target, "target"), *((name, "feature") for name in features)))
    recipe = recipe.changed({"replicates": replicates or recipe.replicates})
    return recipe.changed({f"selection.{key.replace('__', '.')}": value for key, value in settings.items()})


def run_on(folder, frame, **settings):
    return Run(recipe_for(saved(folder, frame), **settings))


def notice(holder, code):
    (found,) = [one for one in holder.notices if one.code == code]
    return found


def two_classes(n_rows=80, shifts=(2.0, 1.2, 0.8, 0, 0, 0), seed=0):
    """Independent normal features, each moved by its shift in class b."""
    is_b = np.arange(n_rows) % 2
    values = np.random.default_rng(seed).normal(size=(n_rows, len(shifts))) + np.outer(is_b, shifts)
    return frame_of(values, np.where(is_b, "b", "a"))


def greedy_trap(n_rows=200):
    """x0 is the best feature alone, but the difference of x1 and x2 is the target itself."""
    signal, shared, noise, spare = np.random.default_rng(0).normal(size=(4, n_rows))
    values = np.column_stack([signal + 0.7 * noise, 5 * shared + signal, 5 * shared + 0.05 * spare])
    return frame_of(values, signal)


def awkward_tables():
    random = np.random.default_rng(0)
    values, labels = random.normal(size=(80, 4)), np.array(["a", "b"] * 40)
    yield "two rows", frame_of(values[:2], labels[:2])
    yield "three rows", frame_of(values[:3], labels[:3])
    yield "four numbers", frame_of(values[:4], values[4:8, 0])
    yield "one feature", frame_of(values[:, :1], labels)
    yield "one class", frame_of(values, "a")
    yield "forty classes", frame_of(values, [f"c{row // 2}" for row in range(80)])
    yield "all constant", frame_of(values * 0, labels)
    yield "no relevance", frame_of(np.array([[1.5], [1.5], [2.5], [2.5]] * 20), labels)
    yield "mostly missing", frame_of(np.where(random.random((80, 4)) < 0.9, np.nan, values), labels)
    yield "infinite", frame_of(np.where(values > 2, np.inf, values), labels)
    yield "huge", frame_of(values * [1e200, 1, 1e-200, 1], values.sum(axis=1) * 1e200)
    yield "one odd target", frame_of(values, np.r_[2.5, np.full(79, 1.5)])
    yield "copy of the target", frame_of(values[:, [0, 0, 1]], values[:, 0])


def spectra(strength=1, seed=0):
    """Noise from 1000 to 1198 nm, with a band at 1049 nm that follows y."""
    random, places = np.random.default_rng(seed), np.arange(1000, 1200, 2)
    y = random.normal(size=40)
    values = 0.2 * random.normal(size=(40, 100)) + strength * np.outer(y, np.exp(-(((places - 1049) / 4) ** 2)))
    return pd.DataFrame(values, columns=[f"{place} nm" for place in places]).assign(y=y)
