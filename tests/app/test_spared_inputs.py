import pytest

from eigenlens.cli.main import main
from support.faces import face_files, write_files
from support.projects import write_table


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_table(tmp_path / "table.csv")
    write_files(tmp_path / "people", face_files(3, 3))
    assert main(["pca", "table.csv", "--save-model", "fit.eigenmodel", "--save-project", "work.eigenlens"]) == 0


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def assert_refused(words, folder, capsys):
    before = files_in(folder)
    assert main(words.split()) == 2
    assert "another input" in capsys.readouterr().err
    assert files_in(folder) == before


@pytest.mark.parametrize(
    ("words", "source"),
    [
        *((f"{name} table.csv", "table.csv") for name in ("pca", "lda", "select", "dimension")),
        ("pca table.csv --new-data new.csv", "new.csv"),
        ("apply fit.eigenmodel table.csv", "table.csv"),
        ("apply fit.eigenmodel table.csv", "fit.eigenmodel"),
        ("faces people", "people/p2/1.png"),
        ("run work.eigenlens", "table.csv"),
        ("run work.eigenlens", "work.eigenlens"),
    ],
)
def test_no_result_is_written_if_one_would_replace_an_input(desktop, tmp_path_factory, tmp_path, capsys, words, source):
    write_table(tmp_path / "new.csv", seed=1)
    first = tmp_path_factory.mktemp("first")
    assert main([*words.split(), "--out", str(first)]) == 0
    last = max(files_in(first), key=lambda path: path.stat().st_mtime_ns)
    (link := tmp_path / "out" / last.relative_to(first)).parent.mkdir(parents=True)
    link.hardlink_to(tmp_path / source)
    assert_refused(f"{words} --out out", tmp_path, capsys)


@pytest.mark.parametrize(
    "words",
    [
        "pca scores.csv --out .",
        "pca table.csv --out results --save-project table.csv",
        "pca table.csv --new-data scores.csv --out results --save-model scores.csv",
        "faces people --out results --save-model people/p1/1.png",
        "faces people --query mean_face.png --out .",
    ],
)
def test_an_input_is_no_place_to_save(tmp_path, capsys, words):
    write_table(tmp_path / "scores.csv")
    (tmp_path / "mean_face.png").write_bytes((tmp_path / "people/p1/1.png").read_bytes())
    assert_refused(words, tmp_path, capsys)
