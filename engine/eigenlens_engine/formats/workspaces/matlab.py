"""MATLAB's mat files: version 7.3, which is HDF5, and those before it."""

import math
import struct
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from eigenlens_engine.core import limits
from eigenlens_engine.core.errors import ReadError
from eigenlens_engine.formats.reading import Reading
from eigenlens_engine.formats.workspaces import choosing
from eigenlens_engine.formats.workspaces.variables import Matrix, Table, Vector, vector_of

_HEADER_BYTES = 128
_COMPRESSED = 15
_DEEPEST = 6
_MOST_PARTS = 100  # of a cell array that holds more than text
_OBJECT = object()  # a table, string or categorical array, whose form MathWorks does not publish


def load(path: Path, reading: Reading) -> Table:
    with path.open("rb") as file:
        is_hdf5 = file.read(_HEADER_BYTES).endswith((b"\0\2IM", b"\2\0MI"))
    workspace = (_new_workspace if is_hdf5 else _old_workspace)(path, reading)
    found = dict(each for name, value in workspace.items() for each in _variables((name,), value, reading))
    variables = {where: variable for where, variable in found.items() if variable is not None}
    if len(variables) < len(found):
        text = f"{reading.name} holds MATLAB tables, strings or other objects, which only MATLAB can read."
        remedy = "Save a table with writetable, and convert labels with cellstr."
        if not any(isinstance(variable, Matrix) for variable in variables.values()):
            raise ReadError(f"{text} {remedy}")
        reading.warn("unread-variables", f"{text} They were left out. {remedy}")
    return choosing.chosen_table(variables, ".", reading)


def _variables(
    where: choosing.Path, value: Any, reading: Reading
) -> Iterator[tuple[choosing.Path, Matrix | Vector | None]]:
    name = where[-1]
    if value is _OBJECT:
        yield where, None
    elif isinstance(value, dict):
        for field, part in value.items():
            yield from _variables((*where, field), part, reading)
    elif isinstance(value, list):
        if all(isinstance(part, str) for part in value):
            yield where, Vector(name, texts=[part.strip() for part in value])
        else:
            for number, part in enumerate(value[:_MOST_PARTS], 1):
                yield from _variables((*where[:-1], f"{name}{{{number}}}"), part, reading)
    elif isinstance(value, np.ndarray) and value.dtype.kind in "fiub" and value.size > 1:
        if value.size == max(value.shape):
            yield where, vector_of(name, value.ravel())
        else:
            yield where, Matrix(name, value.reshape(len(value), -1, order="F"))


def _dense(sparse: Any, reading: Reading) -> Any:
    limits.check_table(reading.name, max(sparse.shape), min(sparse.shape))
    sparse.check_format()
    return sparse.toarray()


def _old_workspace(path: Path, reading: Reading) -> dict[str, Any]:
    from scipy.io import loadmat
    from scipy.io.matlab import MatlabFunction, MatlabOpaque
    from scipy.sparse import issparse

    def plain(value: Any) -> Any:
        if isinstance(value, MatlabOpaque):
            return _OBJECT
        if issparse(value):
            return _dense(value.tocsc(), reading)
        if not isinstance(value, np.ndarray) or isinstance(value, MatlabFunction):
            return None
        if value.dtype.names:
            records = [{name: plain(record[name]) for name in value.dtype.names} for record in value.ravel()]
            return records[0] if len(records) == 1 else _by_field(records)
        if value.dtype.kind == "U":
            return "".join(value.ravel()) if value.size <= 1 else value.ravel().tolist()
        return [plain(part) for part in value.ravel(order="F")] if value.dtype.kind == "O" else value

    limits.check_bytes(reading.name, _unpacked_bytes(path), 8 * limits.MOST_CELLS)
    with path.open("rb") as file:
        return {name: plain(value) for name, value in loadmat(file).items() if not name.startswith("__")}


def _by_field(records: list[dict[str, Any]]) -> dict[str, Any]:
    """An array of structures has a sample in each."""
    fields: dict[str, Any] = {name: [record[name] for record in records] for name in (records or [{}])[0]}
    for name, parts in fields.items():
        if all(isinstance(part, np.ndarray) and part.size == parts[0].size == max(part.shape) for part in parts):
            fields[name] = np.array([part.ravel() for part in parts])
    return fields


def _unpacked_bytes(path: Path) -> int:
    """Each variable begins with its size, which is all that has to be unpacked to know it."""
    total = 0
    with path.open("rb") as file:
        # Version 4 has no such mark, and no compression.
        order = {b"IM": "<II", b"MI": ">II"}.get(file.read(_HEADER_BYTES)[-2:])
        while order and len(tag := file.read(8)) == 8:
            kind, size = struct.unpack(order, tag)
            start = file.read(min(size, 1024))
            total += struct.unpack(order, zlib.decompressobj().decompress(start, 8))[1] if kind == _COMPRESSED else size
            file.seek(size - len(start), 1)
    return total


def _new_workspace(path: Path, reading: Reading) -> dict[str, Any]:
    from scipy.sparse import csc_array

    from eigenlens_engine.formats.workspaces.hdf5 import Hdf5, is_group

    def plain(node: Any, depth: int) -> Any:
        kind = node.attrs.get("MATLAB_class", b"")
        if "MATLAB_object_decode" in node.attrs:
            return _OBJECT
        if depth > _DEEPEST or node.attrs.get("MATLAB_empty"):
            return "" if kind == b"char" else None
        if "MATLAB_sparse" in node.attrs and "data" in node:
            parts = [file.array(node[name]) for name in ("data", "ir", "jc")]
            return _dense(csc_array(tuple(parts), (int(node.attrs["MATLAB_sparse"]), len(parts[2]) - 1)), reading)
        if is_group(node):
            return {name: plain(node[name], depth + 1) for name in node}
        # HDF5 has MATLAB's dimensions in reverse.
        values = file.array(node).T
        if kind == b"char":
            rows = [row.astype("<u2").tobytes().decode("utf-16-le", "replace") for row in values]
            return rows if rows[1:] else rows[0]
        if values.dtype.kind == "O":
            limits.check_table(reading.name, math.prod(values.shape), 1)
            return [plain(file.root[reference], depth + 1) for reference in values.ravel(order="F")]
        return values

    with Hdf5(path, reading) as file:
        return {name: plain(file.root[name], 0) for name in file.root if not name.startswith("#")}
