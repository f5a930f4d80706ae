"""A source's files, each handed to the reader of its format. The content decides, since names often lie."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from natsort import natsorted

from eigenlens_engine.errors import ReadError
from eigenlens_engine.progress import within
from eigenlens_engine.readers.arff import is_arff, read_arff
from eigenlens_engine.readers.body import read_rows
from eigenlens_engine.readers.cells import Cells
from eigenlens_engine.readers.delimited import delimited_rows
from eigenlens_engine.readers.reading import Reading
from eigenlens_engine.readers.stacking import Stack
from eigenlens_engine.readers.table import TABLE_SUFFIXES
from eigenlens_engine.readers.text_files import FORMATS, Piece, pieces_of
from eigenlens_engine.readers.typed_files import read_npy, read_npz, read_parquet
from eigenlens_engine.readers.workbooks import sheet_rows
from eigenlens_engine.source import Source

_ZIP_SIGNATURE = b"PK\x03\x04"
_XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"
_MARKUP = ("<!doctype", "<html", "<?xml", "<table", "%pdf-", '{"', '[{"', "{\n", "[\n")


def cells_of(source: Source, reading: Reading) -> Cells:
    if not source.paths:
        reading.options = replace(reading.options, encoding="utf-8")
        return _read_text(io.BytesIO(source.pasted.encode(errors="replace")), reading)
    paths = [path for given in source.paths for path in _table_files(Path(given))]
    if len(paths) == 1:
        return _read_file(paths[0], reading)
    stack = Stack(reading)
    progress = reading.progress
    for index, (path, label) in enumerate(zip(paths, _labels(paths), strict=True)):
        if index and reading.has_enough(stack.cells.n_rows * len(stack.cells.names)):
            break
        reading.progress = within(progress, index / len(paths), (index + 1) / len(paths))
        n_notices = len(reading.notices)
        stack.add(label, _read_file(path, reading))
        reading.notices[n_notices:] = [
            replace(notice, text=f"{label}: {notice.text}") for notice in reading.notices[n_notices:]
        ]
    _keep_first_of_each_kind(reading)
    reading.progress, reading.name = progress, source.title
    return stack.cells


def _keep_first_of_each_kind(reading: Reading) -> None:
    """A hundred files from one instrument need not say the same thing a hundred times."""
    codes = [notice.code for notice in reading.notices]
    firsts = {notice.code: notice for notice in reversed(reading.notices)}
    reading.notices = [
        replace(notice, text=f"{notice.text} The like holds for {codes.count(code) - 1:,} more of the files.")
        if codes.count(code) > 1
        else notice
        for code, notice in reversed(firsts.items())
    ]


def _table_files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    try:
        files = [file for file in path.iterdir() if file.is_file() and not file.name.startswith((".", "_", "~$"))]
    except OSError as error:
        raise ReadError(f"The folder {path} could not be opened: {error.strerror}.") from error
    tables = [file for file in files if file.name.lower().removesuffix(".gz").endswith(TABLE_SUFFIXES)]
    # Beside other tables, a .txt file is a read-me.
    tables = [file for file in tables if file.suffix.lower() != ".txt"] or tables
    if not tables:
        raise ReadError(f"The folder {path.name} holds no table. {FORMATS}.")
    return natsorted(tables, key=lambda file: file.name)


def _labels(paths: Sequence[Path]) -> list[str]:
    """File names, with their folders where the names alone do not tell them apart."""
    names = [path.name for path in paths]
    return names if len(set(names)) == len(names) else [f"{path.parent.name}/{path.name}" for path in paths]


def _read_file(path: Path, reading: Reading) -> Cells:
    reading.name = path.name
    reading.report(0.0)
    try:
        with path.open("rb") as opened:
            return _read_by_content(opened if opened.seekable() else io.BytesIO(opened.read()), path, reading)
    except FileNotFoundError as error:
        raise ReadError(f"There is no file {path}. It may have been moved or renamed.") from error
    except (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile) as error:
        raise ReadError(f"{path.name} is damaged or cut short. Copy or download it again.") from error
    except PermissionError as error:
        raise ReadError(f"{path.name} may not be read. Close it in other programs, or check its rights.") from error
    except OSError as error:
        raise ReadError(f"{path.name} could not be read: {error.strerror or error}.") from error


def _read_by_content(file: BinaryIO, path: Path, reading: Reading) -> Cells:
    signature = file.read(8)
    file.seek(0)
    if signature.startswith(b"PAR1") and not signature.decode("latin-1").isprintable():
        reading.format = "parquet"
        return read_parquet(path, reading)
    if signature.startswith(b"\x93NUMPY"):
        reading.format = "numpy"
        return read_npy(file, reading)
    if signature.startswith(_ZIP_SIGNATURE):
        with zipfile.ZipFile(file) as archive:
            members = archive.namelist()
            if any(member.endswith(".npy") for member in members):
                reading.format = "numpy"
                return read_npz(archive, reading)
        if not any(member == "content.xml" or member.startswith("xl/") for member in members):
            raise ReadError(f"{path.name} is an archive or a document, not a table. Unpack it and open what is in it.")
    if signature.startswith((_ZIP_SIGNATURE, _XLS_SIGNATURE)):
        reading.format = "workbook"
        return read_rows(sheet_rows(file, reading), reading)
    return _read_text(file, reading)


def _read_text(file: BinaryIO, reading: Reading) -> Cells:
    reading.format = "text"
    rest = pieces_of(file, reading)
    first = next(rest, Piece("", 1.0))
    pieces: Iterator[Piece] = chain([first], rest)
    if is_arff(first.text):
        reading.format = "arff"
        return read_arff(pieces, reading)
    if first.text[:200].lstrip().lower().startswith(_MARKUP):
        raise ReadError(f"{reading.name} is a web page, XML, JSON or PDF, not a table. Save the table as CSV or xlsx.")
    return read_rows(delimited_rows(pieces, reading), reading)
