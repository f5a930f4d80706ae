"""A small study as labs keep it: a matrix, a sheet of its samples in another order, and names for its features."""

import numpy as np
import pandas as pd

from eigenlens_engine.prepare.stages import full_table
from eigenlens_engine.recipe import Recipe
from eigenlens_engine.sources.sheets.finding import study_for
from eigenlens_engine.sources.sheets.keys import texts_of
from eigenlens_engine.stages import Run

IDS = [f"S{number}" for number in range(1, 13)]
STATUS = ["well", "ill", "ill", "well", "cured", "ill", "cured", "well", "well", "cured", "ill", "cured"]
KEYS = [f"M{number}" for number in range(1, 7)]
NAMES = ["hypoxanthine", "alanine", "citrate", "urea", "taurine", "betaine"]


def matrix(ids=IDS, keys=KEYS, seed=0):
    values = np.random.default_rng(seed).normal(10, 1, (len(ids), len(keys))).round(3)
    return pd.DataFrame(values, pd.Index(ids, name="sample"), keys)


def samples(ids=IDS, key="sample"):
    frame = pd.DataFrame({key: ids, "batch": ["b1", "b2"] * 6, "age": np.arange(12) * 2.5 + 30, "status": STATUS})
    return frame.sample(frac=1, random_state=1).set_index(key)


def names(keys=KEYS, titles=NAMES):
    return pd.DataFrame({"Name": keys, "Label": titles, "Pathway": "purines"}).iloc[::-1].set_index("Name")


def written(folder, **frames):
    for name, frame in frames.items():
        frame.to_csv(folder / f"{name}.csv")
    return [folder / f"{name}.csv" for name in frames]


def workbook(path, **frames):
    with pd.ExcelWriter(path) as writer:
        for name, frame in frames.items():
            frame.to_excel(writer, sheet_name=name)
    return path


def opened(*paths):
    source, study = study_for(paths)
    return Recipe(source, study=study)


def column(recipe, name):
    data = full_table(Run(recipe))
    return texts_of(data, data.column(name))


def notices(recipe):
    full_table(run := Run(recipe))
    return {notice.code: notice.text for notice in run.notices}
