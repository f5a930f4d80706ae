import hashlib
import json
import os
import shutil
import signal
import subprocess
import sys
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from eigenlens_engine.core.errors import ReadError, WriteError
from eigenlens_engine.methods.faces.stages import gallery
from eigenlens_engine.methods.pca.stages import kept_scores, pca_kept
from eigenlens_engine.project.contents import MissingDataError, Project, View
from eigenlens_engine.project.documents import Format
from eigenlens_engine.project.links import restamped
from eigenlens_engine.project.opening import open_project
from eigenlens_engine.project.saving import has_unpacked_data, save_project
from eigenlens_engine.recipe import Recipe
from eigenlens_engine.settings.faces import Query
from eigenlens_engine.settings.source import Source
from eigenlens_engine.sources.identify import source_for
from eigenlens_engine.stages import Run
from support.cli import json_of, refusal_of, run_command
from support.faces import face_files, write_files
from support.projects import busy_recipe, write_table

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's limits and users")


@pytest.fixture
def table(tmp_path):
    write_table(path := tmp_path / "lab" / "data" / "täble 1.csv")
    return path


@pytest.fixture
def project(table):
    return Project(busy_recipe(table), View("PCA", (("PCA", "Scores"),), (1, 5)))


@pytest.fixture
def saved(project, tmp_path):
    save_project(project, path := tmp_path / "lab" / "work.eigenlens")
    return path


def codes(opened):
    return [notice.code for notice in opened.notices]


def rewrite(path, change):
    change(document := json.loads(path.read_text("utf-8")))
    path.write_text(json.dumps(document))


def test_a_project_reopens_as_it_was(saved, project, table):
    opened = open_project(saved)
    assert (opened.project, opened.notices) == (project, ())
    (entry,) = json.loads(saved.read_text("utf-8"))["files"]
    assert (entry["path"], entry["sha256"]) == ("data/täble 1.csv", hashlib.sha256(table.read_bytes()).hexdigest())


@pytest.mark.parametrize("source", [None, Source(sample="iris"), Source(pasted="a\tb\n1\t2\n3\t5")])
def test_data_that_is_no_file_needs_none(source, tmp_path):
    save_project(Project(Recipe(source)), tmp_path / "a.eigenlens")
    assert open_project(tmp_path / "a.eigenlens").project.recipe == Recipe(source)


def test_every_file_is_found_after_the_folder_has_moved(project, tmp_path):
    write_table(second := tmp_path / "lab" / "second.csv", seed=1)
    other = source_for([second])
    changes = {"pca.new_data": other, "selection.shift.source": other, "faces.query": Query(path=str(second))}
    scores = kept_scores(Run(project.recipe))
    save_project(Project(project.recipe.changed(changes)), tmp_path / "lab" / "a.eigenlens")
    moved = (tmp_path / "lab").rename(tmp_path / "elsewhere")
    opened = open_project(moved / "a.eigenlens")
    recipe = opened.project.recipe
    assert opened.notices == ()
    assert {*recipe.pca.new_data.paths, *recipe.selection.shift.source.paths, recipe.faces.query.path} == {
        str(moved / "second.csv")
    }
    assert np.array_equal(kept_scores(Run(recipe)), scores)


def test_a_project_that_moved_alone_finds_its_data_and_says_where(saved, table, tmp_path):
    opened = open_project(saved.rename(tmp_path / "alone.eigenlens"))
    assert (opened.project.recipe.source.paths, codes(opened)) == ((str(table),), ["data-moved"])


def test_moved_data_is_asked_for_and_keeps_every_setting(saved, table, project, tmp_path):
    moved = table.rename(tmp_path / "renamed.csv")
    with pytest.raises(MissingDataError, match="täble 1"):
        open_project(saved)
    opened = open_project(saved, [moved])
    assert opened.notices == ()
    assert opened.project.recipe == restamped(project.recipe.changed({"source.paths": (str(moved),)}))


def test_changed_data_is_pointed_out(saved, table):
    write_table(table, seed=1)
    (notice,) = open_project(saved).notices
    assert "täble 1.csv has changed" in notice.text and "2 excluded rows" in notice.text


def test_the_guesses_of_the_reading_are_kept_while_the_data_is_the_same(table, tmp_path):
    json_of("pca", table, "--save-project", path := tmp_path / "a.eigenlens")
    # As if the release that saved it had guessed otherwise.
    mass = {"name": "mass", "role": "annotation"}
    rewrite(path, lambda d: d["recipe"]["source"]["resolved"]["columns"].append(mass))
    assert len(pca_kept(Run(open_project(path).project.recipe)).mean) == 3
    write_table(table, seed=1)
    assert len(pca_kept(Run(open_project(path).project.recipe)).mean) == 4


def test_other_data_does_not_inherit_excluded_rows(saved, tmp_path):
    write_table(other := tmp_path / "other.csv", seed=1)
    opened = open_project(saved, [other])
    assert (opened.project.recipe.excluded_rows, opened.project.view.selection) == ((), ())
    assert (opened.project.recipe.pca.scale, codes(opened)) == ("pareto", ["data-replaced"])


def test_data_that_changed_while_open_is_not_passed_off_as_what_was_analysed(project, table, tmp_path):
    write_table(table, seed=1)
    os.utime(table, ns=(0, project.recipe.source.stamp + 10**9))
    (notice,) = save_project(project, tmp_path / "a.eigenlens")
    assert "has changed since it was opened" in notice.text
    assert codes(open_project(tmp_path / "a.eigenlens")) == ["data-changed"]


def test_work_can_be_saved_though_its_data_is_gone(saved, project, table):
    away = table.rename(table.with_name("away"))
    assert [notice.code for notice in save_project(project, saved)] == ["data-not-as-read"]
    away.rename(table)
    assert open_project(saved).notices == ()


def test_included_data_needs_no_other_file(project, tmp_path):
    scores = kept_scores(Run(project.recipe))
    save_project(replace(project, includes_data=True), tmp_path / "a.eigenlens")
    shutil.rmtree(tmp_path / "lab")
    opened = open_project(tmp_path / "a.eigenlens")
    assert opened.notices == () and opened.project.includes_data and has_unpacked_data(opened.project)
    assert opened.project.recipe.source.title == "täble 1.csv"
    assert np.array_equal(kept_scores(Run(opened.project.recipe)), scores)


@pytest.mark.parametrize("includes_data", [False, True])
def test_a_project_may_be_saved_into_its_folder_of_pictures(includes_data, tmp_path):
    write_files(folder := tmp_path / "faces", face_files(2, 3))
    recipe = Recipe(source_for([folder]))
    for _ in range(2):
        assert save_project(Project(recipe, includes_data=includes_data), folder / "a.eigenlens") == []
    opened = open_project(folder / "a.eigenlens")
    assert opened.notices == ()
    assert np.array_equal(gallery(Run(opened.project.recipe)).values, gallery(Run(recipe)).values)


def test_signs_are_the_same_after_shuffling_saving_and_reopening(table, tmp_path):
    header, *rows = table.read_text("utf-8").splitlines()
    (shuffled := tmp_path / "shuffled.csv").write_text("\n".join([header, *rows[7:], *rows[6::-1]]), "utf-8")
    json_of("pca", shuffled, "--save-project", tmp_path / "a.eigenlens")
    reopened = pca_kept(Run(open_project(tmp_path / "a.eigenlens").project.recipe))
    assert reopened.components == pytest.approx(np.array(json_of("pca", table)["components"]))


@pytest.mark.parametrize("command", ["inspect", "pca", "lda", "select", "dimension"])
def test_commands_save_their_project(command, table, tmp_path):
    json_of(command, table, "--target", "kind", "--ignore", "mass", "--save-project", tmp_path / "a.eigenlens")
    recipe = open_project(tmp_path / "a.eigenlens").project.recipe
    assert (recipe.source.paths, dict(recipe.roles)) == ((str(table),), {"mass": "ignored", "kind": "target"})


def test_a_project_never_overwrites_its_data(table):
    before = table.read_bytes()
    assert "the data itself" in refusal_of("pca", table, "--save-project", table)
    assert table.read_bytes() == before
    assert run_command("pca", table, "--include-data")[0] == 2


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda d: d.update(version=3), "newer Eigenlens"),
        (lambda d: d.update(version="1"), "no format number"),
        (lambda d: d.update(format="other"), "is not an Eigenlens project"),
        (lambda d: d.pop("recipe"), "damaged.*recipe"),
        (lambda d: d["recipe"]["pca"].update(scale="os.system"), r"damaged.*recipe\.pca\.scale"),
        (lambda d: d["recipe"]["pca"].update(variance_target=float("nan")), "damaged"),
        (lambda d: d["view"].update(selection=[-1]), "damaged.*out of range"),
        (lambda d: d["files"][0].update(sha256="../.."), "damaged.*sha256"),
    ],
)
def test_a_damaged_or_newer_file_gets_a_clear_message(saved, change, message):
    rewrite(saved, change)
    with pytest.raises(ReadError, match=message):
        open_project(saved)


@pytest.mark.parametrize("includes_data", [False, True])
def test_cut_and_garbled_files_never_end_in_a_fault(project, includes_data, tmp_path):
    save_project(replace(project, includes_data=includes_data), path := tmp_path / "a.eigenlens")
    whole, random = path.read_bytes(), np.random.default_rng(0)
    for length in range(0, len(whole) - 2, len(whole) // 30):
        path.write_bytes(whole[:length])
        with pytest.raises(ReadError, match="damaged"):
            open_project(path)
    refused = 0
    for place in random.integers(len(whole), size=150):
        path.write_bytes(whole[:place] + random.bytes(1) + whole[place + 1 :])
        shutil.rmtree(tmp_path / "user", ignore_errors=True)
        try:
            open_project(path)
        except ReadError:
            refused += 1
    assert refused > 75


def test_included_names_cannot_lead_out_of_the_cache(project, tmp_path):
    save_project(replace(project, includes_data=True), path := tmp_path / "a.eigenlens")
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("data/1/täble 1.csv/../../../../../../escaped", "x")
    with pytest.raises(ReadError, match="damaged"):
        open_project(path)
    assert not list(tmp_path.rglob("escaped"))


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows refuses these names")
@pytest.mark.parametrize("name", ["P1/1.png", "dose 1:10/1.png"])
def test_an_included_name_that_windows_cannot_keep_is_named(name, tmp_path):
    recipe = Recipe(source_for([write_files(tmp_path / "faces", {"p1/1.png": np.eye(8, dtype=np.uint8)})]))
    save_project(Project(recipe, includes_data=True), path := tmp_path / "a.eigenlens")
    with zipfile.ZipFile(path, "a") as archive:
        picture = next(each for each in archive.namelist() if each.endswith("p1/1.png"))
        archive.writestr(picture.replace("p1/1.png", name), b"another")
    with pytest.raises(ReadError, match=f"{name}” cannot keep its name"):
        open_project(path)


def test_a_missing_setting_takes_its_default_and_an_unknown_one_is_named(saved):
    rewrite(saved, lambda d: d["recipe"].update(pca={"n_components": 2, "sclae": "none"}))
    opened = open_project(saved)
    assert (opened.project.recipe.pca.scale, opened.project.recipe.pca.n_components) == ("standard", 2)
    assert "recipe.pca.sclae" in opened.notices[0].text


def test_the_machines_own_settings_are_neither_written_nor_read(saved, project):
    assert "compute" not in json.loads(saved.read_text("utf-8"))["recipe"]
    rewrite(saved, lambda d: d["recipe"].update(compute="not even looked at"))
    assert open_project(saved).project.recipe == restamped(project.recipe)


def test_an_old_format_passes_through_its_upgrades():
    newer = Format("Eigenlens view", View, (lambda old: {"tab": old["tab"].upper()},))
    assert newer.decode(Format("Eigenlens view", View).encode(View("pca")), "a")[0] == View("PCA")
    assert newer.decode(newer.encode(View("pca")), "a")[0] == View("pca")


def save_in_another_process(path, sabotage):
    script = f"""
import os, resource, signal, sys
from pathlib import Path
from eigenlens_engine.project.opening import open_project
from eigenlens_engine.project.saving import Project, save_project
project = Project(open_project(path := Path(sys.argv[1])).project.recipe.changed({{"pca.scale": "none"}}))
{sabotage}
save_project(project, path)
"""
    return subprocess.run([sys.executable, "-B", "-c", script, path], capture_output=True, text=True, check=False)


@linux_only
def test_a_kill_in_the_middle_of_a_save_leaves_the_earlier_file(saved):
    before = saved.read_bytes()
    # The system kills the process at the file's 500th byte.
    limits = "resource.setrlimit(resource.RLIMIT_CORE, (0, 0)); resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))"
    result = save_in_another_process(saved, f"signal.signal(signal.SIGXFSZ, signal.SIG_DFL); {limits}")
    assert result.returncode == -signal.SIGXFSZ
    assert saved.read_bytes() == before


@linux_only
def test_running_out_of_room_leaves_the_earlier_file_and_no_litter(saved):
    before, beside = saved.read_bytes(), set(saved.parent.iterdir())
    result = save_in_another_process(saved, "resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))")
    assert "WriteError: Could not write" in result.stderr
    assert (saved.read_bytes(), set(saved.parent.iterdir())) == (before, beside)


@linux_only
def test_a_read_only_folder_leaves_the_earlier_file(saved):
    before = saved.read_bytes()
    saved.parent.chmod(0o555)
    result = save_in_another_process(saved, "os.getuid() or os.setuid(65534)")  # nothing is read-only for root
    saved.parent.chmod(0o755)
    assert "WriteError" in result.stderr and saved.read_bytes() == before


def test_a_folder_is_not_a_name_for_a_project(project, tmp_path):
    with pytest.raises(WriteError, match="not a file"):
        save_project(project, tmp_path)
