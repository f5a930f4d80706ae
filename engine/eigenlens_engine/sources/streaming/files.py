"""A file's format and size, from a glance at its start."""

import gzip
import math
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Literal

import numpy as np

from eigenlens_engine.formats.arff import is_arff
from eigenlens_engine.formats.text_files import GZIP_SIGNATURE

_GLANCE_BYTES = 1 << 20
_ZIP_AND_XLS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@dataclass(frozen=True)
class File:
    path: Path
    n_bytes: int
    format: Literal["text", "parquet", "numpy", "other"]
    n_rows: int  # an estimate, for text
    table_bytes: float  # about what it takes in memory
    n_columns: int = 1
    can_split: bool = True  # whether reading can start in the middle


def glance(path: Path) -> File | None:
    """None for a file that cannot be read, which the ordinary reader will explain."""
    import polars as pl

    try:
        if not path.is_file():
            return None
        size = path.stat().st_size
        with path.open("rb") as file:
            signature = file.read(8)
            file.seek(0)
            if signature.startswith(b"PAR1") and not signature.decode("latin-1").isprintable():
                table = pl.scan_parquet(path, glob=False, hive_partitioning=False)
                return _typed(
                    path, size, "parquet", table.select(pl.len()).collect().item(), len(table.collect_schema())
                )
            if signature.startswith(b"\x93NUMPY"):
                return _array(path, size)
            if signature.startswith(_ZIP_AND_XLS):
                return File(path, size, "other", 0, 2 * size)
            return _text(path, size, file, signature.startswith(GZIP_SIGNATURE))
    except (OSError, ValueError, EOFError, zlib.error, pl.exceptions.PolarsError, pl.exceptions.PanicException):
        return None


def _typed(path: Path, size: int, kind: Literal["parquet", "numpy", "other"], n_rows: int, n_columns: int) -> File:
    return File(path, size, kind, n_rows, 8 * n_rows * n_columns, n_columns)


def _array(path: Path, size: int) -> File:
    array = np.load(path, mmap_mode="r", allow_pickle=False)
    n_columns = len(array.dtype.names or ()) or math.prod(array.shape[1:])
    is_plain = array.ndim > 0 and array.dtype.kind not in "US"
    return _typed(path, size, "numpy" if is_plain else "other", len(array) if array.ndim else 0, n_columns)


def _text(path: Path, size: int, file: BinaryIO, is_packed: bool) -> File:
    start = (gzip.GzipFile(fileobj=file) if is_packed else file).read(_GLANCE_BYTES)
    times = size / max(file.tell(), 1)
    n_lines = max(start.count(b"\n"), start.count(b"\r"), 1)
    n_marks = max(map(start.count, (b",", b";", b"\t", b"|")))
    n_cells = n_lines + n_marks if n_marks >= n_lines / 2 else len(start.split())
    is_table = not is_arff(start[:65536].decode("latin-1")) and start[257:262] != b"ustar"
    # In UTF-16 a line break is more than one byte.
    can_split = not is_packed and b"\n" in start and b"\0" not in start
    table_bytes = max(8 * n_cells, len(start) / 2) * times
    return File(
        path, size, "text" if is_table else "other", round(n_lines * times), table_bytes, n_cells // n_lines, can_split
    )
