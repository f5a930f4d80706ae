"""Ids and class codes leave as they came."""

import csv

import polars as pl
import pytest

from eigenlens_engine.core.tables import ResultTable, row_columns, write_csv
from eigenlens_engine.prepare.stages import table
from eigenlens_engine.recipe import Recipe
from eigenlens_engine.sources.identify import source_for
from eigenlens_engine.stages import Run
from support.tables import cells, numbers, read_files, read_text

LONG = [str(10213407285517229 + row) for row in range(6)]


@pytest.mark.parametrize(
    ("name", "role", "written"),
    [
        ("patient_id", None, ["007", "012", "013", "0100", "250", "031"]),
        ("patient_id", None, ["7", "07", "007", "8", "9", "10"]),
        ("user_id", None, LONG),
        ("tag", "id", LONG),
        ("id", None, ["7", "12", "13", "100", "250", "31"]),
        ("class", None, ["01", "02", "01", "02", "10", "10"]),
        ("ward", "target", ["01", "02", "01", "", "02", "01"]),
    ],
)
def test_a_code_is_exported_as_it_was_written(tmp_path, name, role, written):
    lines = [f"{code},{row * 7 % 5}.5,{row}.25\n" for row, code in enumerate(written)]
    (path := tmp_path / "t.csv").write_text(f"{name},a,b\n" + "".join(lines))
    data = table(Run(Recipe(source_for([path]), roles=((name, role),) if role else ())))
    write_csv(ResultTable("Rows", row_columns(data)), out := tmp_path / "out.csv")
    assert [row[name] for row in csv.DictReader(out.read_text().splitlines())] == written


def test_a_long_id_in_parquet_keeps_its_digits(tmp_path):
    pl.DataFrame({"id": list(map(int, LONG)), "a": [0.5, 2, 1, 4, 3, 7]}).write_parquet(path := tmp_path / "t.parquet")
    assert cells(read_files(path), "id") == LONG


def test_padded_measurements_stay_numbers():
    assert numbers(read_text("a,b\n007,1.5\n120,2.5\n7,0.5\n")) == [[7, 1.5], [120, 2.5], [7, 0.5]]


def test_subjects_measured_thrice_are_not_taken_for_the_classes():
    lines = [f"j{row // 3},{'soy' if row < 30 else 'olive'},{row * 7 % 11}.5,{row % 7}.25\n" for row in range(60)]
    assert read_text("jar,oil,a,b\n" + "".join(lines)).target.name == "oil"
