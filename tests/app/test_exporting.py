import base64
import shutil
import subprocess

import numpy as np
import openpyxl
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QMessageBox

from eigenlens.report.markup import Block
from eigenlens.report.pdf import pdf_steps
from eigenlens.report.writing import paint_here
from eigenlens_engine.core.figure import Points
from eigenlens_engine.export.gathering import gather
from eigenlens_engine.project.contents import Project
from eigenlens_engine.project.saving import save_project
from eigenlens_engine.recipe import Recipe
from eigenlens_engine.settings.camera import SIMULATED_SHOWERS
from eigenlens_engine.settings.derived import DerivedColumn
from eigenlens_engine.settings.faces import SYNTHETIC_FACES
from eigenlens_engine.settings.preparation import FixedOrder
from eigenlens_engine.settings.source import Source
from eigenlens_engine.settings.texts import MADE_UP_TEXTS
from eigenlens_engine.stages import Run
from support.cli import json_of, refusal_of
from support.exports import AWKWARD, awkward_study, script_results, study, study_recipe
from support.selection import awkward_tables
from support.ui import layers, settle, wait_until

needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="pdftotext is not installed")


@pytest.fixture
def export(window, answer_file_dialogs):
    """Open a recipe, and choose an entry of File > Export."""

    def export(recipe, entry, path, wait=True):
        window.session.open_recipe(recipe)
        settle(window.session)
        answer_file_dialogs(path)
        (action,) = [each for each in window.exporting.menu.actions() if entry in each.text().replace("&", "")]
        action.trigger()
        if wait:
            settle(window.session)
        return path

    return export


def project_of(recipe, folder):
    save_project(Project(recipe), folder / "study.eigenlens")
    return folder / "study.eigenlens"


def pdf_text(path):
    return subprocess.run(["pdftotext", "-layout", path, "-"], capture_output=True, check=True).stdout.decode()


def test_nothing_can_be_exported_without_data(window):
    assert [action.isEnabled() for action in window.exporting.menu.actions()] == [False] * 7


@pytest.mark.parametrize(
    "changes",
    [
        {"excluded_rows": (2, 3), **FixedOrder(missing="median", transform="log").changes},
        {"target": "amount", "roles": (("kind", "ignored"),), "pca__scale": "pareto", "selection__method": "f"},
        {"derived": (DerivedColumn("ratio", "x0 / x1"),), "pca__n_components": 2, "selection__method": "miq"},
    ],
)
def test_the_window_the_command_and_the_script_give_the_same_numbers(window, export, tmp_path, changes):
    recipe = study_recipe(tmp_path, study(gaps=True), **changes)
    sheets = pd.read_excel(export(recipe, "Excel", tmp_path / "all.xlsx"), sheet_name=None, engine="openpyxl")
    window.tabs.show_page("PCA", "Overview")
    settle(window.session)
    (drawn,) = layers(window.tabs.current.page.scores, Points)
    facts = json_of("run", project_of(recipe, tmp_path), "--out", tmp_path / "out")
    assert all((tmp_path / "out" / name).stat().st_size for name in facts["files"]) and not facts["not_computed"]
    assert {"report.pdf", "report.html", "results.xlsx", "figures/02_scores.svg"} <= set(facts["files"])
    script = script_results(tmp_path / "out" / "analysis.py")

    def both(title):
        return sheets[title], pd.read_csv(tmp_path / "out" / f"{title.lower().replace(' ', '_')}.csv")

    for scores in (*both("Scores"), script["scores"]):
        np.testing.assert_allclose(scores[["PC1", "PC2"]].T, [drawn.x, drawn.y], atol=1e-9)
    assert [list(table["feature"]) for table in both("Selected features")] == [script["selected"]] * 2
    assert [table["honest"][2] for table in both("Validation")] == pytest.approx([script["honest"]] * 2)


def test_the_report_is_one_file_that_tells_the_whole_analysis_with_names_as_they_are(export, tmp_path):
    frame = awkward_study()
    frame.iloc[4, 1] = np.nan
    recipe = study_recipe(tmp_path, frame, excluded_rows=(9,), **FixedOrder(transform="log10").changes)
    page = BeautifulSoup(export(recipe, "HTML", tmp_path / "report.html").read_bytes(), "html.parser")
    cells, text = [cell.text for cell in page.select("td")], page.body.text
    assert set(AWKWARD) <= set(cells) and f"predicted {AWKWARD[0]}" in text
    assert not page.select("script, link, [onerror]")
    assert all(link["href"].startswith("#") for link in page.select("a"))
    pictures = [base64.b64decode(image["src"].removeprefix("data:image/png;base64,")) for image in page.select("img")]
    assert len(pictures) == 12 and all(QImage.fromData(picture).width() > 1000 for picture in pictures)
    assert [step.text for step in page.select("li")] == [
        "1 sample was excluded by hand (1 of the 15 with “conc<LOD” in “kind”).",
        "Missing values were filled with the feature's mean.",
        "The values were transformed by the base-10 logarithm.",
    ]
    assert cells[cells.index("Separator") + 1] == "comma" and cells[cells.index("NumPy") + 1] == np.__version__
    assert "1 missing value" in page.select_one("td.warning").text
    assert "59 samples and 7 features, centred and scaled to unit variance" in text
    assert "(Fisher, 1936)" in text and "Fisher RA (1936)" in text and "Turk" not in text


@needs_poppler
def test_the_pdf_has_real_text_in_tables_and_figures(export, tmp_path):
    text = pdf_text(export(study_recipe(tmp_path, awkward_study()), "PDF", tmp_path / "report.pdf"))
    assert all(name in text for name in (*AWKWARD, "Share of variance", "Jolliffe IT (2002)"))


@needs_poppler
def test_text_longer_or_wider_than_a_page_is_not_lost(desktop, tmp_path):
    words = [f"w{number}" for number in range(2500)]
    wide = "".join(f"<td>{'m' * 30}{word}</td>" for word in "ABCDEFGH")
    blocks = [Block(f"<p>{' '.join(words)}</p>"), Block(f"<table><tr>{wide}</tr></table>"), Block("<p>end</p>")]
    (tmp_path / "long.pdf").write_bytes(paint_here(pdf_steps("long", blocks), print))
    found = pdf_text(tmp_path / "long.pdf").split()
    assert {word for word in found if word[0] == "w"} == set(words)
    assert "H" in "".join(found) and "end" in found


def test_csv_files_go_into_a_new_folder_and_formulas_stay_text(export, tmp_path):
    recipe = study_recipe(tmp_path, awkward_study())
    export(recipe, "CSV", tmp_path)
    export(recipe, "CSV", tmp_path)
    assert len(list(tmp_path.glob("study_results*/scores.csv"))) == 2
    assert list(pd.read_csv(tmp_path / "study_results" / "loadings.csv")["feature"][:4]) == [*AWKWARD[:3], "'=SUM(A1)"]
    sheet = openpyxl.load_workbook(export(recipe, "Excel", tmp_path / "all.xlsx"))["Loadings"]
    assert [(cell.value, cell.data_type) for cell in sheet["A"][1:5]] == [(name, "s") for name in AWKWARD]


def test_a_script_that_needs_eigenlens_says_so_in_the_window(window, export, tmp_path):
    export(study_recipe(tmp_path, study(), selection__forced_in=("x1",)), "Python", tmp_path / "mine.py")
    text = window.findChild(QMessageBox).text()
    assert "mine_steps.eigenlens" in text and "needs Eigenlens" in text


def test_cancelling_while_pages_are_set_keeps_the_earlier_file(window, export, tmp_path):
    path, runner, activities = tmp_path / "report.pdf", window.session.runner, []
    path.write_text("earlier")
    runner.progressed.connect(lambda share, activity: share and activities.append(activity))
    export(study_recipe(tmp_path, study()), "PDF", path, wait=False)
    wait_until(lambda: "Setting the pages" in activities)
    runner.cancel()
    export(window.session.recipe, "Python", tmp_path / "after.py")
    runner.close()
    assert path.read_text() == "earlier" and (tmp_path / "after.py").exists()


def test_a_section_that_cannot_be_computed_says_why_and_the_rest_is_written(desktop, tmp_path):
    project = project_of(study_recipe(tmp_path, study().assign(kind="ant")), tmp_path)
    facts = json_of("run", project, "--out", tmp_path / "out")
    assert "only the class “ant”" in facts["not_computed"]["Fisher's discriminant"]
    assert "only the class “ant”" in (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
    assert "scores.csv" in facts["files"] and "selected_features.csv" not in facts["files"]


def test_run_takes_other_data_and_asks_for_missing_data(desktop, tmp_path):
    project = project_of(study_recipe(tmp_path, study().drop(columns="kind"), target=None), tmp_path)
    (tmp_path / "study.csv").unlink()
    assert "--data" in refusal_of("run", project, "--out", tmp_path / "out")
    study(25, seed=1).drop(columns="kind").to_csv(tmp_path / "other.csv", index=False)
    json_of("run", project, "--out", tmp_path / "out", "--data", tmp_path / "other.csv")
    assert len(pd.read_csv(tmp_path / "out" / "scores.csv")) == 25
    assert len(script_results(tmp_path / "out" / "analysis.py")["scores"]) == 25


def test_run_never_writes_over_the_data(desktop, tmp_path):
    study().to_csv(data := tmp_path / "scores.csv", index=False)
    before = data.read_bytes()
    assert "the data itself" in refusal_of(
        "run", project_of(Recipe(Source(paths=(str(data),))), tmp_path), "--out", tmp_path
    )
    assert data.read_bytes() == before


@pytest.mark.parametrize(
    ("source", "title", "cited"),
    [
        (Source("images", sample=SYNTHETIC_FACES), "Recognition", "Turk"),
        (Source("texts", sample=MADE_UP_TEXTS), "Texts", "Jolliffe"),
        (Source("camera", sample=SIMULATED_SHOWERS), "Camera events", "Hillas"),
    ],
)
def test_each_kind_of_data_has_its_own_sections(source, title, cited):
    report = gather(Run(Recipe(source).changed({"text.vocabulary": 30, "camera.simulated_events": 60})))
    (section,) = [section for section in report.sections if section.title == title]
    assert section.exhibits and section.tables and not report.omissions
    assert any(reference.startswith(cited) for reference in report.references)


@pytest.mark.parametrize("name", dict(awkward_tables()))
def test_awkward_data_ends_in_a_report_or_in_reasons(tmp_path, name):
    report = gather(Run(study_recipe(tmp_path, dict(awkward_tables())[name], target="y")))
    assert all(section.findings or section.problem for section in report.sections)
    assert not {"nan", "inf"} & set(report.methods.replace("%", " ").split())
