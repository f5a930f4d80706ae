"""Table files, read into a dataset."""

from pathlib import Path

import numpy as np

from eigenlens_engine.dataset import Column, Dataset, Kind
from eigenlens_engine.errors import ReadError
from eigenlens_engine.progress import Progress, silent
from eigenlens_engine.readers.roles import with_guessed_roles
from eigenlens_engine.source import Source


def read_source(source: Source, progress: Progress = silent) -> Dataset:
    import pandas as pd

    path = Path(source.paths[0])
    progress(None, f"Reading {path.name}")
    try:
        frame = pd.read_csv(path, sep="\t" if ".tsv" in path.suffixes else ",", float_precision="round_trip")
    except (OSError, ValueError) as error:
        raise ReadError(f"{path.name} could not be read: {error}") from error
    numeric = frame.select_dtypes("number")
    slots = {name: slot for slot, name in enumerate(numeric.columns)}
    columns, codes = [], []
    for name in frame.columns:
        if name in slots:
            columns.append(Column(name, "number", slots[name]))
            continue
        column_codes, labels = pd.factorize(frame[name], sort=True)
        kind: Kind = "category" if 2 * len(labels) <= len(frame) else "text"
        columns.append(Column(name, kind, len(codes), labels=tuple(map(str, labels))))
        codes.append(column_codes)
    block = np.array(codes, dtype=np.int32).reshape(len(codes), len(frame)).T
    numbers = numeric.to_numpy(np.float64)
    return with_guessed_roles(Dataset(source.title, tuple(columns), numbers, block, np.arange(len(frame))))
