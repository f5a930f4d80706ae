import datetime
import gzip
import zipfile

import numpy as np
import openpyxl
import polars as pl
import pytest

from eigenlens_engine.core.errors import ReadError, SettingsError
from support.tables import cells, codes, features, notice, numbers, read_files

VALUES = [[1.234, 20.5], [2.5, 19.75], [4, 21.125]]
TEXT = "name,temp °C,len\nZoë,1.234,20.5\nb,2.5,19.75\nc,4,21.125\n"


def workbook(path, sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_the_usual_encodings_give_the_same_names(tmp_path, encoding, pack):
    (path := tmp_path / "t.csv").write_bytes(pack(TEXT.encode(encoding)))
    data = read_files(path)
    assert (list(data.by_name), numbers(data), data.row_name(0)) == (["name", "temp °C", "len"], VALUES, "Zoë")


def test_the_encoding_can_be_chosen(tmp_path):
    (path := tmp_path / "t.csv").write_bytes("масса,b\n1.5,2\n3,4\n".encode("cp1251"))
    assert "--encoding" in notice(read_files(path), "encoding").text
    assert features(read_files(path, encoding="cp1251")) == ["масса", "b"]
    with pytest.raises(ReadError, match="not utf-8"):
        read_files(path, encoding="utf-8")


def test_the_first_sheet_with_a_table_is_read_and_another_can_be_picked(tmp_path):
    table = [["Title"], [], [None, "a", "b"], *([None, *row] for row in VALUES)]
    path = workbook(tmp_path / "t.xlsx", {"Notes": [["Made in", 2024]], "Data": table, "More": [["z"], [1.5], [7]]})
    data = read_files(path)
    assert (features(data), numbers(data)) == (["a", "b"], VALUES)
    assert "“Notes”, “More”" in notice(data, "sheet").text
    assert features(read_files(path, sheet="more")) == features(read_files(path, sheet="3")) == ["z"]
    with pytest.raises(SettingsError, match="“Notes”, “Data”, “More”"):
        read_files(path, sheet="Other")


def test_a_header_row_counts_as_the_spreadsheet_does(tmp_path):
    path = workbook(tmp_path / "t.xlsx", {"S": [[], [], [None, 400, 500], *([None, *row] for row in VALUES)]})
    assert features(read_files(path, header_row=3)) == ["400", "500"]


def test_a_workbooks_own_numbers_are_not_taken_for_thousands(tmp_path):
    day = datetime.date(2024, 1, 2)
    data = read_files(workbook(tmp_path / "t.xlsx", {"S": [["a", "day"], [1.234, day], ["2,5", day], ["3,5", day]]}))
    assert (numbers(data), cells(data, "day")[0]) == ([[1.234], [2.5], [3.5]], "2024-01-02")


def test_an_ods_sheet_is_read(tmp_path):
    def row(values):
        cell = '<table:table-cell office:value-type="{}" office:{}="{}"/>'.format
        written = (
            cell("string", "string-value", v) if isinstance(v, str) else cell("float", "value", v) for v in values
        )
        return f"<table:table-row>{''.join(written)}</table:table-row>"

    with zipfile.ZipFile(path := tmp_path / "t.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        rows = "".join(map(row, [["a", "b"], *VALUES]))
        archive.writestr(
            "content.xml", f'<office:spreadsheet><table:table table:name="S">{rows}</table:table></office:spreadsheet>'
        )
    assert numbers(read_files(path)) == VALUES


def test_text_that_calls_itself_xls_is_read_as_text(tmp_path):
    (path := tmp_path / "export.xls").write_text(TEXT.replace(",", "\t"), encoding="utf-8")
    assert numbers(read_files(path)) == VALUES


def test_parquet_keeps_its_types(tmp_path):
    columns = {
        "a": [1.5, float("inf"), None, 4],
        "as text": ["1.25", "2", "<LOD", None],
        "group": pl.Series(["1", "2", "1", "2"], dtype=pl.Categorical),
        "day": [datetime.date(2024, 1, day) for day in (4, 3, 2, 1)],
        "lists": [[1], [2], [3], [4]],
    }
    pl.DataFrame(columns).write_parquet(path := tmp_path / "t[1].parquet")
    data = read_files(path)
    assert numbers(data) == [[1.5, 1.25], [None, 2], [None, None], [4, None]]
    assert (data.target.name, data.column("day").kind) == ("group", "date")
    assert {"nested-columns", "infinite-values", "below-limit"} == set(codes(data))


def test_npy_is_a_matrix_or_records(tmp_path):
    np.save(path := tmp_path / "t.npy", np.array(VALUES))
    assert numbers(read_files(path)) == VALUES
    assert numbers(read_files(path, transpose=True)) == np.transpose(VALUES).tolist()
    np.save(path, np.array([("x", 1.5), ("y", 2.5)], dtype=[("name", "U1"), ("a", ">f4")]))
    assert (numbers(read_files(path)), cells(read_files(path), "name")) == ([[1.5], [2.5]], ["x", "y"])


def test_npz_joins_the_matrix_with_its_labels_and_names(tmp_path):
    np.savez(path := tmp_path / "t.npz", X=VALUES * 2, y=[0, 1, 0, 1, 0, 1], feature_names=["a", "b"], seed=3)
    data = read_files(path)
    assert (features(data), numbers(data), data.target.name) == (["a", "b"], VALUES * 2, "y")
    assert "“seed”" in notice(data, "sheet").text


def test_pickled_arrays_are_refused(tmp_path):
    np.save(path := tmp_path / "t.npy", np.array([{}, {}]))
    with pytest.raises(ReadError, match="Python objects"):
        read_files(path)


@pytest.mark.parametrize(
    "rows", ["1.5,0,2\n?,3,'a, b'\n% note\n0,4,2\n", "{0 1.5}\n{0 ?, 1 3, 2 'a, b'}\n{1 4}\n"], ids=["dense", "sparse"]
)
def test_arff_keeps_nominal_digits_as_labels(tmp_path, rows):
    head = "% about\n@RELATION r\n@attribute 'a b' real\n@attribute c NUMERIC\n@attribute k {2, 'a, b'}\n@data\n"
    (path := tmp_path / "t.arff").write_text(head + rows)
    data = read_files(path)
    assert (features(data), numbers(data)) == (["a b", "c"], [[1.5, 0], [None, 3], [0, 4]])
    assert cells(data, "k") == ["2", "a, b", "2"]


@pytest.fixture
def parts(tmp_path):
    (tmp_path / "parts").mkdir()
    (first := tmp_path / "parts" / "day2.csv").write_text("a,b,k\n1.5,2,x\n3,4,y\n")
    (second := tmp_path / "parts" / "day10.csv").write_text("k;B;a\nx;6,5;5\n")
    return first, second


def test_files_stack_by_column_name_as_do_a_folder_and_an_archive(parts, tmp_path):
    with zipfile.ZipFile(tmp_path / "parts.zip", "w") as archive:
        for part in parts:
            archive.write(part, part.name)
    for paths in (parts, [tmp_path / "parts"], [tmp_path / "parts.zip"]):
        data = read_files(*paths)
        assert (numbers(data), cells(data, "k")) == ([[1.5, 2], [3, 4], [5, 6.5]], ["x", "y", "x"])
        assert cells(data, "file") == ["day2.csv", "day2.csv", "day10.csv"]


def test_files_with_other_columns_do_not_stack(parts):
    parts[1].write_text("a,c,k\n1,2,x\n")
    with pytest.raises(ReadError, match="lacks “b” and adds “c”"):
        read_files(*parts)
