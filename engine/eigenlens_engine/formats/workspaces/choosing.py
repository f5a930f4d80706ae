"""One table out of a workspace's variables: a data frame, or a matrix with what belongs to it."""

import re
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from eigenlens_engine.core import limits
from eigenlens_engine.core.dataset import number_text
from eigenlens_engine.core.errors import ReadError
from eigenlens_engine.core.notices import listed
from eigenlens_engine.formats.reading import Reading, option_fix, quoted
from eigenlens_engine.formats.workspaces.variables import Matrix, Table, Vector

Path = tuple[str, ...]  # a variable's name, after those of the lists or structures that it lies in
Variable = Table | Matrix | Vector

_NARROW = 10
# By its values alone, an axis cannot be told from sorted concentrations or times.
_AXIS = re.compile(r"wave|lambda|shift|ppm|axis|freq|energy|theta|^(nm|wl|wn|mz|cm)", re.IGNORECASE)


def chosen_table(variables: Mapping[Path, Variable], joint: str, reading: Reading) -> Table:
    """The one with most numbers, unless the user names another. `joint` is how the language writes a path."""
    # The name of a file's only variable says nothing, and differs from file to file.
    skipped = int(len({path[0] for path in variables}) == 1)
    variables = {path[skipped:] or path: variable for path, variable in variables.items()}
    tables = {path: each for path, each in variables.items() if not isinstance(each, Vector) and _n_numbers(each)}
    tables = tables or {path: each for path, each in variables.items() if isinstance(each, Table)}
    tables |= _loose_columns(variables)
    if not tables:
        # A lone vector is one sample, which is enough for new data.
        rows = {path: each.numbers for path, each in variables.items() if isinstance(each, Vector)}
        tables = {path: Table(matrices=[Matrix("", row[None])]) for path, row in rows.items() if row is not None}
    paths = {joint.join(path) or "variables": path for path in tables}
    if not paths:
        raise ReadError(f"{reading.name} holds no table or matrix of numbers. Save the table as CSV.")
    name = reading.chosen_table(list(paths))
    if name is None:
        # Beside a matrix, loose vectors describe its samples.
        merits = {path: (path in variables, _n_numbers(table), _is_usual(path)) for path, table in tables.items()}
        name = max(paths, key=lambda name: merits[paths[name]])
    reading.took_table(name, [other for other in paths if other != name and paths[other] in variables])
    path = paths[name]
    if isinstance(chosen := tables[path], Matrix):
        vectors = [each for own, each in variables.items() if isinstance(each, Vector) and own[:-1] == path[:-1]]
        frames = [each for each in variables.values() if isinstance(each, Table) and each.rows and each.vectors]
        chosen = _with_companions(chosen, vectors, frames, reading)
    elif (
        sum(matrix.values.shape[1] for matrix in chosen.matrices) > len(chosen.vectors)
        and not reading.options.transpose
    ):
        reading.settle(transpose=False)
        chosen = _with_narrow_matrices_apart(chosen)
    limits.check_table(reading.name, *chosen.shape)
    return chosen


def _with_narrow_matrices_apart(frame: Table) -> Table:
    """Beside a spectrum, a few columns are the design or the responses."""
    widest = max(matrix.values.shape[1] for matrix in frame.matrices)
    table = replace(frame, vectors=list(frame.vectors), matrices=[])
    for matrix in frame.matrices:
        if _NARROW * matrix.values.shape[1] > widest:
            table.matrices.append(matrix)
        else:
            columns = zip(matrix.full_names, matrix.values.T, strict=True)
            table.vectors += [Vector(name, values) for name, values in columns]
    return table


def _is_usual(path: Path) -> bool:
    """Errors and weights are as many as the measurements."""
    return bool(path) and path[-1].casefold() in ("x", "data", "exprs", "counts", "e", "m")


def _n_numbers(table: Table | Matrix) -> int:
    if isinstance(table, Matrix):
        return int(table.values.size)
    return sum(len(each) for each in table.vectors if each.numbers is not None) + sum(map(_n_numbers, table.matrices))


def _loose_columns(variables: Mapping[Path, Variable]) -> dict[Path, Table]:
    """Vectors of one length that lie together are a table too."""
    places: dict[Path, dict[int, list[Vector]]] = {}
    for path, variable in variables.items():
        if isinstance(variable, Vector) and len(variable) > 1:
            places.setdefault(path[:-1], {}).setdefault(len(variable), []).append(variable)
    tables = {}
    for place, by_length in places.items():
        vectors = max(by_length.values(), key=lambda vectors: (len(vectors) > 1, len(vectors) * len(vectors[0])))
        if vectors[1:] and _n_numbers(table := Table(vectors)) and place not in variables:
            tables[place] = table
    return tables


def _with_companions(matrix: Matrix, vectors: list[Vector], frames: list[Table], reading: Reading) -> Table:
    is_turned = reading.options.transpose
    if is_turned is None:
        as_it_is, turned = (_evidence(way, vectors, frames) for way in (matrix, matrix.turned()))
        is_turned = None if as_it_is == turned == 0 else turned > as_it_is
        if is_turned:
            text = f"The columns of {quoted(matrix.name)} were read as samples, to go by what is saved with it."
            fix = option_fix("Read rows as samples", transpose=False)
            reading.note("transposed", f"{text} If the rows are the samples, use --no-transpose.", fix)
    matrix = matrix.turned() if is_turned else matrix
    height, width = matrix.values.shape
    namers = [each for each in vectors if len(each) == width and _could_name(each)]
    namer = None if matrix.columns else min(namers, key=lambda each: each.numbers is not None, default=None)
    if namer is not None and height != width:
        matrix = replace(matrix, columns=namer.texts or [number_text(value) for value in _numbers(namer)])
    matrix.labels = next((frame.symbols for frame in frames if frame.rows == matrix.columns), [])
    about = [each for each in vectors if len(each) == height]
    if about and not matrix.rows and about[0].texts and _could_name(about[0]):
        matrix = replace(matrix, rows=about.pop(0).texts)
    reading.settle(transpose=bool(is_turned) if about else is_turned)
    if about:
        names = listed([quoted(each.name) for each in about])
        reading.note(
            "companions", f"With a value for each sample, and so put beside the matrix in their order: {names}."
        )
    about += [vector for frame in frames if frame.rows == matrix.rows for vector in frame.vectors]
    return Table(about, [matrix if matrix.columns else replace(matrix, name="")], matrix.rows)


def _evidence(matrix: Matrix, vectors: list[Vector], frames: list[Table]) -> float:
    """That the rows are the samples: classes belong to samples, and an axis to features."""
    height, width = matrix.values.shape
    count = sum(2 for each in vectors if len(each) == height and not _could_name(each))
    count += sum(1 for each in vectors if len(each) == width and _AXIS.search(each.name) and _could_name(each))
    described = [frame for frame in frames if frame.rows == matrix.rows]
    # Bioconductor describes both ways, and keeps its samples in the columns, of which there are fewer.
    return count + bool(described) * (4 + (height < width))


def _could_name(vector: Vector) -> bool:
    if vector.numbers is None:
        return len(set(vector.texts)) > 0.9 * len(vector)
    steps = np.diff(vector.numbers)
    return bool(np.all(steps > 0) or np.all(steps < 0))


def _numbers(vector: Vector) -> list[float]:
    return [] if vector.numbers is None else vector.numbers.tolist()
