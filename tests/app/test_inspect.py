import gzip

import pytest

from support.cli import json_of, refusal_of, run_command


@pytest.fixture
def path(tmp_path):
    (path := tmp_path / "t.csv").write_text(
        "id,mass (g),big,group\n1,1.5,1e308,x\n2,,1e308,y\n3,4.5,1e308,x\n4,3,1e308,\n"
    )
    return path


def test_json_holds_the_counts_and_each_columns_facts(path):
    answer = json_of("inspect", path)
    assert (answer["n_samples"], answer["n_features"], answer["n_missing"]) == (4, 2, 1)
    assert [tuple(column.values()) for column in answer["columns"]] == [
        ("id", "id", "number", "", 0, 2.5),
        ("mass (g)", "feature", "number", "g", 1, 3),
        ("big", "feature", "number", "", 0, 1e308),
        ("group", "target", "category", "", 1, None),
    ]
    assert "“id”" in answer["notices"][0]


def test_the_summary_is_readable_and_the_table_is_written(path, tmp_path):
    status, out, _ = run_command("inspect", path, "--out", tmp_path / "out")
    assert (status, out.splitlines()[0]) == (0, "t.csv: 4 samples, 2 features, 1 missing value. The target is “group”.")
    assert "mass (g),feature,number,g,1,3.0" in (tmp_path / "out" / "columns.csv").read_text()


def test_flags_change_roles_and_kinds(path):
    answer = json_of("inspect", path, "--feature", "id", "--ignore", "big", "--kind", "mass (g)=text")
    assert [column["role"] for column in answer["columns"]] == ["feature", "annotation", "ignored", "target"]


def test_flags_override_the_reading(tmp_path):
    (path := tmp_path / "t.txt").write_text("x:y\nv:a:b:c\np:1,500:2:-9\nq:3:4:5\n")
    flags = ("--separator", ":", "--decimal", "comma", "--header-row", 2, "--transpose", "--missing-mark", -9)
    columns = json_of("inspect", path, *flags)["columns"]
    assert [(column["name"], column["mean"]) for column in columns] == [("sample", None), ("p", 1.75), ("q", 4)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b" \n,,\n", "is empty"),
        (bytes(range(256)) * 8, "binary"),
        (b"a,b,c\n", "no rows"),
        (b"a,b\nx,y\nz,w\n", "no column of numbers"),
        (gzip.compress(b"a,b\n1,2\n" * 99)[:-12], "cut short"),
        (b"PK\x03\x04 no more", "damaged"),
        (b"PAR1\x15\x04 no more", "damaged"),
        (b"\x93NUMPY no more", "damaged"),
        (b"\xd0\xcf\x11\xe0 no more", "damaged"),
        (b"<!DOCTYPE html><p>1,2</p>", "web page"),
        (None, "no file"),
    ],
    ids=range(12),
)
def test_what_is_no_table_gets_one_clear_message(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "t.csv").write_bytes(content)
    message = refusal_of("inspect", tmp_path / "t.csv")
    assert cause in message and "t.csv" in message
