"""Writes the files that scripts/check-package opens into the given folder."""

import sys
import zipfile
from pathlib import Path

import numpy as np
import polars as pl

from eigenlens_engine.sources.pictures.decoding import png_bytes
from eigenlens_engine.sources.pictures.synthetic import drawn_faces

folder = Path(sys.argv[1])
values = np.random.default_rng(0).normal(size=(60, 6))
values[:30, 2] += 4  # so that "c" must be picked first
table = pl.DataFrame(values, list("abcdef"), orient="row").with_columns(kind=pl.Series(["x"] * 30 + ["y"] * 30))
table.write_csv(folder / "table.csv")
table.write_excel(folder / "table.xlsx")
table.write_parquet(folder / "table.parquet")
with zipfile.ZipFile(folder / "faces.zip", "w") as archive:
    for name, grey in drawn_faces():
        archive.writestr(name, png_bytes(grey))
