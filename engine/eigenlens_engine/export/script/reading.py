"""How a script gets its table. A pandas call is used only once it has been seen to give what Eigenlens read."""

import warnings
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd

from eigenlens_engine.core.dataset import Dataset
from eigenlens_engine.core.files import replacing
from eigenlens_engine.core.tables import cells_of
from eigenlens_engine.export.account import reading_of
from eigenlens_engine.export.script.literals import Code, keywords
from eigenlens_engine.prepare.api import Table
from eigenlens_engine.project.archive import unpacked_folder
from eigenlens_engine.project.links import relative_to
from eigenlens_engine.settings.reading import ALIGNED, WHITESPACE, ReadOptions
from eigenlens_engine.sources.current import open_source
from eigenlens_engine.sources.loading import source_table
from eigenlens_engine.sources.sheets.stages import adds_to_source
from eigenlens_engine.stages import Run

Options = dict[str, Any]

_MOST_RENAMED = 50
_DEFAULTS = {"sep": ",", "decimal": ".", "encoding": "utf-8", "skiprows": []}


@dataclass(frozen=True)
class TableCall:
    by: Literal["read_csv", "read_excel", "read_table", "project"]
    path: Code | None = None
    options: Code | None = None
    names: dict[Any, str] | None = None  # pandas's names for columns that Eigenlens calls otherwise
    copy: Path | None = None  # of data that has no lasting file of its own


def table_call(run: Run, script: Path) -> TableCall:
    source = open_source(run)
    if source.kind != "table" or run.read(lambda recipe: recipe.text.column) or adds_to_source(run):
        return TableCall("project")
    data, paths = source_table(run), [Path(path) for path in source.paths]
    if not paths or paths[0].is_relative_to(unpacked_folder()):
        return _copy_call(run, data, script)
    reading = reading_of(run)
    if len(paths) == 1 and reading.format in ("text", "workbook"):
        marks = sorted({"", *reading.missing_marks})
        if call := _pandas_call(run, paths[0], data, _layout(reading.found, reading.format), marks, script):
            return call
    usual = asdict(ReadOptions())
    options = {name: value for name, value in asdict(source.options).items() if value != usual[name]}
    options |= {"kinds": dict(source.options.kinds)} if source.options.kinds else {}
    places = ", ".join(place_of(path, script) for path in paths)
    return TableCall("read_table", Code(places if len(paths) == 1 else f"[{places}]"), keywords(options))


def place_of(path: Path, script: Path) -> Code:
    """Data that lies near the script is found from there, so that the two can move together."""
    relative = relative_to(path, script.absolute().parent)
    is_near = relative.count("../") <= 1 and (script.absolute().parent / relative).exists()
    return Code(f"HERE / {relative!r}" if is_near else f"Path({str(path)!r})")


def _copy_call(run: Run, data: Dataset, script: Path) -> TableCall:
    copy = script.absolute().with_name(f"{script.stem}_data.csv")
    with replacing(copy) as draft:
        Table(data, ()).to_frame().to_csv(draft, index=False, errors="replace")
    if call := _pandas_call(run, copy, data, {}, [""], script):
        return TableCall(call.by, call.path, call.options, call.names, copy)
    copy.unlink()
    return TableCall("project")


def _layout(found: ReadOptions, kind: str) -> Options:
    above = (found.header_row or 1) - 1
    options: Options = {"skiprows": [*range(above), *([above + 1] if found.units_row else [])]}
    if kind == "workbook":
        options |= {"sheet_name": found.sheet or 0, "engine": "calamine"}
    else:
        separator = r"\s+" if found.separator in (WHITESPACE, ALIGNED) else found.separator
        options |= {"sep": separator, "decimal": found.decimal, "encoding": found.encoding}
    options = {name: value for name, value in options.items() if value not in (None, _DEFAULTS.get(name))}
    return options | {"header": None} if found.header_row == 0 else options


def _pandas_call(
    run: Run, path: Path, data: Dataset, layout: Options, marks: list[str], script: Path
) -> TableCall | None:
    by: Literal["read_csv", "read_excel"] = "read_excel" if "engine" in layout else "read_csv"
    for options in _attempts(data, layout, marks):
        run.progress(None, "Checking the script's reading")
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                frame = getattr(pd, by)(path, **options)
        except Exception:  # each parser has errors of its own, and any means that this call will not do
            continue
        if _is_same(frame, data):
            names = {theirs: ours for theirs, ours in zip(frame.columns, data.by_name, strict=True) if theirs != ours}
            if len(names) > _MOST_RENAMED:
                return None
            return TableCall(by, place_of(path, script), keywords(options), names)
    return None


def _attempts(data: Dataset, layout: Options, marks: list[str]) -> Iterator[Options]:
    """From the plainest call to the most explicit."""
    yield layout
    texts = {column.name: "str" for column in data.columns if column.kind != "number"}
    explicit = layout | {"na_values": marks, "keep_default_na": False} | ({"dtype": texts} if texts else {})
    yield explicit
    yield explicit | {"nrows": data.n_samples}


def _is_same(frame: pd.DataFrame, data: Dataset) -> bool:
    if frame.shape != (data.n_samples, len(data.columns)) or not np.array_equal(frame.index, data.row_ids):
        return False
    places = [place for place, column in enumerate(data.columns) if column.kind == "number"]
    numbers = frame.iloc[:, places]
    if any(kind.kind not in "fiu" for kind in numbers.dtypes):
        return False
    ours = data.matrix([data.columns[place] for place in places])
    return np.allclose(numbers.to_numpy(float), ours, rtol=1e-12, atol=0, equal_nan=True) and all(
        frame.iloc[:, place].to_numpy(object, na_value=None).tolist() == list(cells_of(data, column))
        for place, column in enumerate(data.columns)
        if column.kind != "number"
    )
