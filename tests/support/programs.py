"""Files as other programs write them."""

from pathlib import Path
from tempfile import TemporaryDirectory

import h5py
import numpy as np
import pyreadstat
import rdata
from scipy import sparse


def write_statistics(kind, frame, file, **choices):
    with TemporaryDirectory() as folder:
        getattr(pyreadstat, f"write_{kind}")(frame, str(path := Path(folder, "t")), **choices)
        file.write(path.read_bytes())


def write_r(value, file):
    with TemporaryDirectory() as folder:
        rdata.write_rds(path := Path(folder, "t.rds"), value, compression=None)
        file.write(path.read_bytes())


def write_h5ad(values, file, layers=None, kinds=None, symbols=None):
    with h5py.File(file, "w") as root:
        for name, matrix in {"X": values, **{f"layers/{name}": each for name, each in (layers or {}).items()}}.items():
            if sparse.issparse(matrix):
                root.create_group(name).update(data=matrix.data, indices=matrix.indices, indptr=matrix.indptr)
                root[name].attrs.update({"encoding-type": f"{matrix.format}_matrix", "shape": matrix.shape})
            else:
                root[name] = matrix
        for name, size in zip(("obs", "var"), values.shape, strict=True):
            root[f"{name}/_index"] = [f"{name}{number}" for number in range(size)]
        if kinds:
            root["obs/kind/categories"], root["obs/kind/codes"] = kinds
            root["obs/depth"] = np.linspace(0.5, 2, values.shape[0])
            root["obs/age/values"], root["obs/age/mask"] = np.full(len(kinds[1]), 7), np.array(kinds[1]) < 0
        if symbols:
            root["var/gene_symbols"] = symbols
        for name in ("obs", "var"):
            root[name].attrs.update({"_index": "_index", "column-order": sorted(set(root[name]) - {"_index"})})
