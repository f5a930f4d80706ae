"""Reading in a process of its own: these libraries are compiled, and a damaged file can crash or hang them.

The request and the answer are files in a private folder, since a windowed program has no standard streams.
"""

import os
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any, BinaryIO

import msgspec
import numpy as np

from eigenlens_engine.core.errors import LimitError, ReadError, SettingsError
from eigenlens_engine.core.notices import Notice
from eigenlens_engine.formats.reading import Reading
from eigenlens_engine.formats.workspaces.variables import Table
from eigenlens_engine.settings.reading import ReadOptions

_ERRORS = {error.__name__: error for error in (ReadError, LimitError, SettingsError)}
_SPARE_SECONDS = 120
_SLOWEST_BYTES_A_SECOND = 20_000


@dataclass
class _Request:
    module: str  # in this package, with `load(path, reading) -> Table`
    name: str
    options: ReadOptions


@dataclass
class _Answer:
    table: Table = field(default_factory=Table)
    found: ReadOptions = field(default_factory=ReadOptions)
    sheets: tuple[str, ...] = ()
    notices: list[Notice] = field(default_factory=list)
    error: tuple[str, str] | None = None


def table_from(module: str, file: BinaryIO, folder: Path, reading: Reading) -> Table | None:
    """None if the library failed."""
    name = getattr(file, "name", None)
    path = Path(name) if isinstance(name, str) else folder / "content"
    if not isinstance(name, str):
        file.seek(0)
        with path.open("wb") as copy:
            shutil.copyfileobj(file, copy)
    request = _Request(module, reading.name.encode(errors="replace").decode(), reading.options)
    (folder / "request").write_bytes(msgspec.json.encode(request))
    if not _has_run(folder, path, reading):
        return None

    def loaded(kind: type, value: Any) -> Any:
        return value if kind is object else np.load(folder / value, allow_pickle=False)

    answer = msgspec.json.decode((folder / "answer").read_bytes(), type=_Answer, dec_hook=loaded)
    reading.sheets = answer.sheets
    reading.settle(sheet=answer.found.sheet, transpose=answer.found.transpose)
    reading.notices += answer.notices
    if answer.error:
        raise _ERRORS[answer.error[0]](answer.error[1])
    return answer.table


def _has_run(folder: Path, path: Path, reading: Reading) -> bool:
    # The packaged program has no Python to start but itself.
    start = ["--read-apart"] if getattr(sys, "frozen", False) else ["-P", "-m", __name__]
    process = subprocess.Popen(
        [sys.executable, *start, folder, path],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    deadline = time.monotonic() + _SPARE_SECONDS + path.stat().st_size / _SLOWEST_BYTES_A_SECOND
    try:
        while process.poll() is None and time.monotonic() < deadline:
            reading.report(None)
            time.sleep(0.02)
        return process.returncode == 0
    finally:
        process.kill()
        process.wait()


def answer_request(folder: Path, path: Path) -> None:
    request = msgspec.json.decode((folder / "request").read_bytes(), type=_Request)
    reading, answer = Reading(request.name, request.options), _Answer()
    try:
        load = import_module(f"{__package__}.{request.module}").load
        answer.table = load(path, reading)
    except (ReadError, LimitError, SettingsError) as error:
        answer.error = (type(error).__name__, str(error))
    except MemoryError:
        answer.error = ("LimitError", f"{reading.name} is damaged, or too large for the memory. Save a part of it.")
    answer.found, answer.sheets, answer.notices = reading.found, reading.sheets, reading.notices

    def stored(array: Any) -> str:
        np.save(folder / (name := f"{id(array)}.npy"), array, allow_pickle=False)
        return name

    (folder / "answer").write_bytes(msgspec.json.encode(answer, enc_hook=stored))


if __name__ == "__main__":
    answer_request(*map(Path, sys.argv[1:]))
