import shutil

import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA

from eigenlens_engine import project_table
from eigenlens_engine.core.progress import silent
from eigenlens_engine.export.script.writing import save_script
from eigenlens_engine.project.contents import Project
from eigenlens_engine.project.models import open_model, save_model
from eigenlens_engine.project.saving import save_project
from eigenlens_engine.sources.sheets.edits import arranging
from eigenlens_engine.stages import Run
from support.cli import json_of, refusal_of, run_command
from support.exports import script_results
from support.sheets import IDS, KEYS, NAMES, STATUS, matrix, names, opened, samples, workbook, written


@pytest.fixture
def files(tmp_path):
    (folder := tmp_path / "study").mkdir()
    return written(folder, values=matrix(), info=samples(), peaks=names())


def features_of(*words):
    return json_of("prepare", *words)["features"]


def test_the_flags_join_by_id_and_a_feature_still_answers_to_its_key(files, tmp_path):
    values, info, peaks = files
    flags = ["--samples", info, "--feature-info", peaks, "--ignore", "M1"]
    assert features_of(values, *flags) == NAMES[1:]
    facts = json_of("pca", values, *flags, "--scale", "none", "--out", tmp_path)
    assert facts["explained_variance"] == pytest.approx(PCA().fit(matrix()[KEYS[1:]]).explained_variance_)
    assert pd.read_csv(tmp_path / "scores.csv")["status"].tolist() == STATUS


def test_the_sheet_says_which_way_round_the_matrix_lies(tmp_path):
    values, info = written(tmp_path, values=matrix().T.rename_axis("sample"), info=samples())
    assert features_of(values, "--samples", info) == KEYS
    assert "those of the features" in refusal_of("pca", values, "--samples", info, "--no-transpose")


def test_a_command_renames_a_workbooks_features_only_when_asked(tmp_path):
    book = workbook(tmp_path / "b.xlsx", Data=matrix(), Old=samples().assign(status="x"), New=samples(), Peak=names())
    assert features_of(book) == KEYS
    assert "--feature-info" in run_command("prepare", book)[2]
    assert features_of(book, "--feature-info", book) == NAMES
    assert "“status” as the target" in run_command("inspect", book, "--samples-sheet", "new")[2]
    assert "nothing called “Nope”" in refusal_of("inspect", book, "--samples-sheet", "Nope")
    assert "no file" in refusal_of("inspect", book, "--samples", tmp_path / "absent.csv")


@pytest.mark.parametrize("included", [False, True])
def test_a_project_moves_with_its_sheets(files, tmp_path, included):
    folder = files[0].parent
    json_of("pca", *files, "--save-project", folder / "p.eigenlens", *["--include-data"] * included)
    moved = shutil.move(folder, tmp_path / "moved")
    for file in moved.glob("*.csv") if included else ():
        file.unlink()
    frame = project_table(moved / "p.eigenlens", "Data")
    assert (frame["status"].tolist(), list(frame.columns[-6:])) == (STATUS, NAMES)


def test_a_sheet_is_never_overwritten_and_its_change_is_noticed(files, tmp_path):
    sheet = shutil.copy(files[1], tmp_path / "scores.csv")
    before = sheet.read_bytes()
    refusal_of("pca", files[0], "--samples", sheet, "--out", tmp_path)
    assert sheet.read_bytes() == before
    json_of("pca", files[0], "--samples", sheet, "--save-project", tmp_path / "p.eigenlens")
    samples().assign(status=STATUS).to_csv(sheet)
    with pytest.warns(UserWarning, match=r"scores\.csv has changed"):
        project_table(tmp_path / "p.eigenlens", "Data")


def test_the_script_has_the_sheets_columns_and_the_names(files, tmp_path):
    save_script(Run(opened(*files)), tmp_path / "steps.py")
    table = script_results(tmp_path / "steps.py")["table"]
    assert table["status"].tolist() == STATUS
    assert table[NAMES].to_numpy() == pytest.approx(matrix().to_numpy())


def test_a_model_matches_new_rows_by_key_and_calls_their_classes_alike(files, tmp_path):
    recipe = opened(*files)
    recipe = recipe.changed(arranging(recipe, "status", [("well", "healthy")]))
    save_model(Run(recipe), "pca", tmp_path / "m.eigenmodel")
    model = open_model(tmp_path / "m.eigenmodel")
    fitted = model.apply(files[:1], silent).facts["scores"]
    ids = [f"N{name}" for name in IDS]
    applied = model.apply(written(tmp_path, new=matrix(ids)[KEYS[::-1]], about=samples(ids)), silent)
    assert np.allclose(applied.facts["scores"], fitted)
    assert list(dict(applied.table.columns)["status"]) == [label.replace("well", "healthy") for label in STATUS]
    assert not [notice for notice in applied.notices if notice.level == "warning" or "not used" in notice.text]


def test_the_order_of_classes_holds_in_a_models_tables(files, tmp_path):
    recipe = opened(*files)
    recipe = recipe.changed(arranging(recipe, "status", [("well", "healthy"), ("ill", "ill")]))
    save_project(Project(recipe), tmp_path / "p.eigenlens")
    confusion = project_table(tmp_path / "p.eigenlens", "Discriminant confusion")
    assert confusion.iloc[:, 0].tolist() == ["healthy", "ill", "cured"]
