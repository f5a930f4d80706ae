"""AnnData's h5ad, as scanpy writes it."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eigenlens_engine.core import limits
from eigenlens_engine.core.errors import ReadError
from eigenlens_engine.formats.reading import Reading
from eigenlens_engine.formats.workspaces.hdf5 import Hdf5, is_group
from eigenlens_engine.formats.workspaces.variables import Matrix, Table, Vector, classes, vector_of


def load(path: Path, reading: Reading) -> Table:
    with Hdf5(path, reading) as file:
        root = file.root
        inside = [
            f"{group}/{name}" for group in ("layers", "obsm") if is_group(root.get(group)) for name in root[group]
        ]
        names = [name for name in ("X", "raw/X", "raw.X", *inside) if name in root and len(_shape(root[name])) == 2]
        if "obs" not in root or not names:
            raise ReadError(f"{reading.name} is an HDF5 file, but no h5ad with a matrix. Save it as h5ad or as CSV.")
        name = reading.chosen_table(names) or names[0]
        reading.took_table(name, [other for other in names if other != name], "matrix")
        is_turned = bool(reading.options.transpose)
        reading.settle(transpose=is_turned)
        limits.check_table(reading.name, *_shape(root[name])[:: -1 if is_turned else 1])
        samples = _frame(file, root["obs"])
        about = name.replace("X", "var") if name.startswith("raw") else "var"
        features = Table() if name.startswith("obsm") else _frame(file, root[about])
        values = _values(file, root[name])
    if is_turned:
        values, samples, features = values.T, features, samples
    samples.matrices.append(Matrix(name.rpartition("/")[2], values, columns=features.rows, labels=features.symbols))
    return samples


def _shape(node: Any) -> tuple[int, ...]:
    shape = node.attrs.get("shape", node.attrs.get("h5sparse_shape", ())) if is_group(node) else node.shape
    return tuple(map(int, () if shape is None else shape))


def _values(file: Hdf5, node: Any) -> NDArray[Any]:
    if not is_group(node):
        return file.array(node)
    from scipy.sparse import csc_array, csr_array

    is_by_column = "csc" in str(node.attrs.get("encoding-type", node.attrs.get("h5sparse_format")))
    parts = tuple(file.array(node[name]) for name in ("data", "indices", "indptr"))
    sparse = (csc_array if is_by_column else csr_array)(parts, _shape(node))
    sparse.check_format()
    return np.asarray(sparse.toarray())


def _frame(file: Hdf5, node: Any) -> Table:
    if not is_group(node):
        # The first versions kept records, with the classes' names elsewhere.
        records = file.array(node)
        vectors = [
            _plain(name, records[name], file, file.root.get(f"uns/{name}_categories")) for name in node.dtype.names
        ]
    else:
        names = _texts(np.array([node.attrs["_index"], *np.ravel(node.attrs["column-order"])], dtype=object))
        vectors = [_column(file, name, node[name]) for name in names]
    return Table(vectors[1:], rows=vectors[0].texts)


def _column(file: Hdf5, name: str, node: Any) -> Vector:
    if not is_group(node):
        levels = file.root[node.attrs["categories"]] if "categories" in node.attrs else None
        return _plain(name, file.array(node), file, levels)
    if "codes" in node:
        return _plain(name, file.array(node["codes"]), file, node["categories"])
    values, is_missing = file.array(node["values"]), file.array(node["mask"])
    if values.dtype.kind in "OS":
        return Vector(name, texts=_texts(np.where(is_missing, b"", values)))
    return vector_of(name, np.ma.masked_array(values, is_missing))


def _plain(name: str, values: NDArray[Any], file: Hdf5, levels: Any) -> Vector:
    if levels is not None:
        return classes(name, values, _texts(file.array(levels["values"] if is_group(levels) else levels)))
    return Vector(name, texts=_texts(values)) if values.dtype.kind in "OS" else vector_of(name, values)


def _texts(values: NDArray[Any]) -> list[str]:
    return [each.decode(errors="replace") if isinstance(each, bytes) else str(each) for each in values.tolist()]
