"""A matrix of measurements, put beside the columns that describe its samples."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.dataset import Dataset
from eigenlens_engine.formats.parsing.cells import Cells, Words
from eigenlens_engine.formats.parsing.columns import dataset_of
from eigenlens_engine.formats.reading import Reading


def with_matrix(about: Cells, names: Sequence[str], values: Floats, words: Sequence[Words], reading: Reading) -> Cells:
    """`about` has a row for each sample, or no column at all."""
    lead = len(about.names)
    cells = replace(about, names=[*about.names, *names], units=[*about.units, *[""] * len(names)])
    cells.parts, cells.words, cells.n_rows = [], [], 0
    block = np.hstack([np.vstack(about.parts), values]) if lead else values
    cells.add(reading.name, block, *about.words, *(replace(part, columns=part.columns + lead) for part in words))
    return cells


def state_roles(about: Cells, reading: Reading) -> None:
    """None of these columns is a feature. With their roles stated, no gene is mistaken for an id or a class code."""
    about.annotations = range(len(about.names))
    data = _guessed(about, reading)
    coded = [at for at, column in enumerate(data.columns) if column.coded and at not in about.declared]
    if coded and not (data.target and data.target.coded):
        data = _guessed(replace(about, declared=about.declared | dict.fromkeys(coded, "category")), reading)
    for at, column in enumerate(data.columns[:-1]):
        about.roles[at] = "annotation" if column.role == "feature" else column.role
        if column.role == "target" and at in coded:
            about.declared[at] = "category"


def _guessed(about: Cells, reading: Reading) -> Dataset:
    # One column stands for the matrix, or the labels would be taken for a questionnaire's answers.
    named = replace(about, names=[name or "row name" for name in about.names])
    copy = with_matrix(named, ["matrix"], np.sin(np.arange(about.n_rows) + 0.5)[:, None], [], reading)
    return dataset_of(copy, reading.name, Reading(reading.name, reading.options, found=reading.found))
