"""A later release may guess otherwise. Here its guessing is changed between saving and opening."""

import json
from dataclasses import replace

import numpy as np
import pytest

from eigenlens_engine.prepare.stages import full_table
from eigenlens_engine.project.contents import Project
from eigenlens_engine.project.opening import open_project
from eigenlens_engine.project.saving import save_project, with_reading
from eigenlens_engine.recipe import Recipe
from eigenlens_engine.settings.compute import ComputeSettings
from eigenlens_engine.settings.source import Source
from eigenlens_engine.settings.study import Sheet, Study
from eigenlens_engine.sources.identify import source_for
from eigenlens_engine.sources.loading import source_stream
from eigenlens_engine.stages import Run

SHEETS = "eigenlens_engine.sources.sheets"


def save(recipe, path):
    save_project(with_reading(Project(recipe), Run(recipe)), path)
    return path


def sheet(path, rows):
    path.write_text("\n".join(",".join(map(str, row)) for row in rows))
    return Source(paths=(str(path),))


@pytest.mark.parametrize("is_turned", [False, True])
def test_sheets_are_joined_as_when_they_were_saved(tmp_path, monkeypatch, is_turned):
    values = np.random.default_rng(0).normal(size=(8, 3)).round(2)
    data = sheet(tmp_path / "data.csv", [["sample", "M1", "M2", "M3"], *([f"s{n}", *values[n]] for n in range(8))])
    rows = [["id", "diet", "group"], *([f"s{n}", "xy"[n // 4], "ab"[n % 2]] for n in reversed(range(8)))]
    samples = sheet(tmp_path / "samples.csv", zip(*rows, strict=True) if is_turned else rows)
    names = sheet(
        tmp_path / "names.csv", [["id", "name", "other"], *([f"M{n}", f"acid{n}", f"o{n}"] for n in (1, 2, 3))]
    )
    path = save(Recipe(data, study=Study(Sheet(samples), Sheet(names))), tmp_path / "p.eigenlens")
    monkeypatch.setattr(f"{SHEETS}.samples._target", lambda used, columns: columns[0])
    monkeypatch.setattr(f"{SHEETS}.features._NAMES", [type("Last", (), {"search": lambda name: name == "other"})])
    recipe = open_project(path).project.recipe
    with monkeypatch.context() as later:
        later.setattr(f"{SHEETS}.reading._LAYOUTS", ())
        table = full_table(Run(recipe))
    assert table.target.name == "group" and [table.text(row, table.target) for row in range(8)] == list("abababab")
    assert [column.name for column in table.features] == ["acid1", "acid2", "acid3"]
    assert full_table(Run(recipe.changed({"study.samples.key": "id"}))).target.name == "diet"


def test_a_streamed_table_is_read_as_when_it_was_saved(tmp_path):
    values = np.random.default_rng(0).normal(size=(30_000, 3)).round(4)
    sheet(
        table := tmp_path / "t.csv", [["a", "b", "c", "class"], *([*row, "uv"[n % 2]] for n, row in enumerate(values))]
    )
    compute = ComputeSettings(memory_limit=10**6)
    recipe = Recipe(source_for([table]), compute=compute)
    document = json.loads((path := save(recipe, tmp_path / "p.eigenlens")).read_text())

    def stream():
        return source_stream(Run(replace(open_project(path).project.recipe, compute=compute)))

    first = source_stream(Run(recipe)).sample
    np.testing.assert_array_equal(stream().sample.numbers, first.numbers)
    assert str(stream().sample.notices[0]) == str(first.notices[0])
    stored = document["recipe"]["source"]["resolved"]
    stored["found"]["header_row"], stored["names"] = 0, [f"column {n}" for n in (1, 2, 3, 4)]
    stored["columns"] = [{"name": "column 2", "role": "annotation"}, {"name": "column 4", "kind": "category"}]
    path.write_text(json.dumps(document))
    assert stream().n_rows == 30_001 and stream().sample.column("column 2").role == "annotation"
