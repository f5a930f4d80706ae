"""Public files of many labs, opened with no option and compared with what other readers found."""

import json
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from eigenlens_engine.formats.reading import Reading
from eigenlens_engine.prepare.stages import full_table
from eigenlens_engine.recipe import Recipe
from eigenlens_engine.sources.sheets.finding import study_for
from eigenlens_engine.sources.tables.table import read_any_table
from eigenlens_engine.stages import Run
from support.shared import SHARED
from support.tables import cells

LISTED = SHARED / "wild" / "EXPECTED.json"
EXPECTED = json.loads(LISTED.read_text(encoding="utf-8"))["files"] if LISTED.exists() else {}


def counted_columns(name, data):
    """For two files the reference counts cells, and leaves their roles open."""
    if name == "long_alaska_lakes.csv":
        return [column for column in data.features if column.name not in ("water_temp", "pH")]
    if name == "seoke_pxrf.csv":
        assert not [column.name for column in data.features if "Error" in column.name]
        numeric = [column for column in data.columns if column.kind == "number" and column.name != "Reading No"]
        return [column for column in numeric if not np.isnan(data.values(column)).all()]
    return data.features


@pytest.mark.parametrize("name", EXPECTED)
def test_a_file_is_read_as_its_lab_meant_it(shared, name):
    expected = EXPECTED[name]
    source, study = study_for([shared / "wild" / each for each in (name, expected.get("sheet_local")) if each])
    if name == "ekh_phytoliths.xlsx":
        source = replace(source, options=replace(source.options, sheet="ID"))
    if expected["n_samples"] == 1:
        data = read_any_table(source, Reading(name, source.options))
    else:
        data = full_table(Run(Recipe(source, study=study)))
    columns = counted_columns(name, data)
    assert (data.n_samples, len(columns)) == (expected["n_samples"], expected["n_features"])
    assert np.nansum(data.matrix(columns)) == pytest.approx(expected["check"]["value"], rel=1e-7)
    if expected["classes"]:
        found = [cells(data, column.name) for column in data.columns if column.role != "feature"]
        if expected["kind"] == "maxquant":
            found = [[sample.rpartition(".")[0] for sample in cells(data, "sample")]]
        counts = {label.removesuffix(".0"): count for label, count in expected["classes"]["counts"].items()}
        assert any(counts.items() <= Counter(labels).items() for labels in found)
