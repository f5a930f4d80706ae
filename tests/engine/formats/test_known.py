"""Every listed format gets these checks. A new one needs a writer here, or a file `example` with its suffix."""

import gzip
import io
import zipfile
from functools import partial
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest
from scipy.io import savemat

from eigenlens_engine.core.errors import EigenlensError, ReadError
from eigenlens_engine.formats import known
from eigenlens_engine.formats.exports.known import EXPORTS
from eigenlens_engine.formats.known import FORMATS, SUFFIXES, FileFormat, format_of
from eigenlens_engine.formats.parsing.columns import dataset_of
from eigenlens_engine.formats.parsing.typed import cells_of_frames
from eigenlens_engine.formats.reading import Reading
from eigenlens_engine.settings.reading import LAYOUT, ReadOptions
from eigenlens_engine.sources.identify import source_for
from eigenlens_engine.sources.tables.preview import preview_of
from support import programs
from support.tables import cells, codes, features, notice, numbers, read_files

VALUES = [[1.5, 20.25], [3.5, 4.75], [2.5, 6.5]]
FRAME = pd.DataFrame(VALUES, columns=["a", "b"])
LINES = "".join(f"{a},{b}\n" for a, b in VALUES)


def workbook(file):
    book = openpyxl.Workbook()
    for row in (["a", "b"], *VALUES):
        book.active.append(row)
    book.save(file)


WRITERS = {
    "parquet": pl.DataFrame(VALUES, orient="row").write_parquet,
    "numpy": lambda file: np.save(file, VALUES),
    "npz": lambda file: np.savez_compressed(file, X=VALUES),
    "workbook": workbook,
    "spss": partial(programs.write_statistics, "sav", FRAME),
    "stata": partial(programs.write_statistics, "dta", FRAME),
    "xport": partial(programs.write_statistics, "xport", FRAME),
    "r": partial(programs.write_r, FRAME),
    "matlab": lambda file: savemat(file, {"X": VALUES}),
    "h5ad": partial(programs.write_h5ad, np.array(VALUES)),
    "arff": lambda file: file.write(f"% x\n@relation r\n@attribute a real\n@attribute b real\n@data\n{LINES}".encode()),
    "text": lambda file: file.write(f"a,b\n{LINES}".encode()),
}
LISTED = [each for each in FORMATS if each.read]
# Only SAS writes sas7bdat. It shares its reader with SPSS and Stata.
TABLES = [each for each in LISTED if each.key != "sas" and not each.holds_spectra]
READ = pytest.mark.parametrize("listed", TABLES, ids=lambda each: each.key)


def example(listed):
    if listed.key not in WRITERS:
        return Path(__file__).with_name(f"example{listed.suffixes[0]}").read_bytes()
    WRITERS[listed.key](file := io.BytesIO())
    return file.getvalue()


@READ
def test_a_format_is_known_by_its_content_under_any_name_and_gzipped(tmp_path, listed):
    (path := tmp_path / f"t{listed.suffixes[0].upper()}").write_bytes(content := example(listed))
    preview = preview_of(source := source_for([path]))
    assert (source.kind, preview.problem, preview.reading.format) == ("table", "", listed.key)
    assert listed.key not in WRITERS or numbers(preview.data) == VALUES
    for name, written in (("misnamed.xls", content), ("t.gz", gzip.compress(content))):
        (tmp_path / name).write_bytes(written)
        assert numbers(read_files(tmp_path / name)) == numbers(preview.data)


@READ
def test_a_folder_of_a_format_is_stacked(tmp_path, listed):
    for name in "ab":
        (path := tmp_path / f"{name}{listed.suffixes[0]}").write_bytes(example(listed))
    assert source_for([tmp_path]).kind == "table"
    assert read_files(tmp_path).n_samples == 2 * read_files(path).n_samples


@READ
def test_a_file_cut_short_is_refused_by_name_or_has_fewer_cells(tmp_path, listed):
    content = example(listed)
    for share in (0.1, 0.5, 0.9):
        (path := tmp_path / "cut").write_bytes(content[: int(share * len(content))])
        try:
            outcome = numbers(read_files(path)) != VALUES and listed.is_text
        except EigenlensError as error:
            outcome = "cut" in str(error)
        assert outcome


@pytest.mark.parametrize("listed", LISTED, ids=lambda each: each.key)
def test_a_format_is_declared_whole_and_documented(listed):
    assert callable(listed.reader)
    assert set(listed.choices) <= set(LAYOUT)
    assert set(listed.suffixes) <= set(SUFFIXES)
    docs = (Path(__file__).parents[3] / "docs" / "formats.md").read_text(encoding="utf-8")
    assert f"| {listed.title} | {' '.join(listed.suffixes)} |" in docs


@pytest.mark.parametrize("start", ["<!DOCTYPE html><p>", '\n[{"a": 1}]', "{\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_format_that_is_not_read_is_refused_by_its_name(tmp_path, start, encoding):
    (path := tmp_path / "t.xls").write_bytes(start.encode(encoding))
    with pytest.raises(ReadError, match="a web page, XML or JSON"):
        read_files(path)


def test_each_program_is_documented():
    docs = (Path(__file__).parents[3] / "docs" / "formats.md").read_text(encoding="utf-8")
    assert [export.title for export in EXPORTS if f"| {export.title} |" not in docs] == []


def zipped(*names):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name in names:
            archive.writestr(name, "<a>some words</a>")
    return file.getvalue()


MZML = b'<?xml version="1.0"?>\n<indexedmzML xmlns="x">\n'
REFUSED = [
    ("a.xml", MZML, "mzML.*MZmine"),
    ("a.mzML.gz", gzip.compress(MZML), "mzML"),
    ("runs/a.mzML", MZML, "mzML"),
    ("a.raw", b"\x01\xa1" + "Finnigan".encode("utf-16-le"), "Thermo"),
    ("a.cdf", b"CDF\x01\0\0\0\0", "netCDF"),
    ("a.nc", b"\x89HDF\r\n\x1a\n\0", "netCDF"),
    ("a.docx", zipped("[Content_Types].xml", "word/document.xml"), "Word.*paste"),
    ("a.doc", b"\xd0\xcf\x11\xe0\0\0", "Word"),
    ("a.xls", b"%PDF-1.7\n", "PDF"),
    ("a.zip", b"7z\xbc\xaf\x27\x1c\0", "7z.*Unpack"),
    ("a.rar", b"Rar!\x1a\x07\0", "RAR"),
    ("a.JMP", b"\xff\xff\0\0", "JMP"),
    ("a.prism", zipped("document.json"), "Prism"),
    ("a.unsb", b"\0\1", "Unscrambler"),
    ("a.wdf", b"WDF1\0\0\0\0", "WDF"),
    ("a.d/analysis.bin", b"\0\1", "raw file"),
]


@pytest.mark.parametrize(("name", "content", "said"), REFUSED, ids=[each[0] for each in REFUSED])
def test_a_known_format_is_refused_with_the_way_out(tmp_path, name, content, said):
    (path := tmp_path / name).parent.mkdir(exist_ok=True)
    path.write_bytes(content)
    with pytest.raises(ReadError, match=f" is .*{said}"):
        read_files(*source_for([tmp_path / Path(name).parts[0]]).paths)


def test_a_text_table_is_read_whatever_its_suffix(tmp_path):
    (path := tmp_path / "plink.raw").write_text(f"a,b\n{LINES}")
    assert numbers(read_files(path)) == VALUES


def test_a_column_may_be_called_like_a_pattern(tmp_path):
    pl.DataFrame([pl.Series("*", [1, 4, 2]), pl.Series("^a$", [1.5, 2, 3])]).write_parquet(path := tmp_path / "t")
    assert features(read_files(path)) == ["*", "^a$"]


def test_one_line_adds_a_text_format_with_a_signature(monkeypatch):
    monkeypatch.setattr(known, "FORMATS", (FileFormat("gct", "GCT", (".gct",), r"#1\.[23]\s"), *FORMATS))
    assert [format_of(text.encode("utf-16")).key for text in ("#1.2\n", "#1.25\n")] == ["gct", "text"]


def test_a_reader_may_state_roles_and_the_order_of_labels():
    dose = pl.Series(["high", "low", "low", "high"], dtype=pl.Enum(["low", "high"]))
    frame = pl.DataFrame({"id": [1, 2, 3, 4], "y": [0.5, 1.5, 2.0, 1.0], "dose": dose})
    stated = cells_of_frames(iter([frame]), 4, reading := Reading("t", ReadOptions()))
    stated.roles[1] = "target"
    data = dataset_of(stated, "t", reading)
    assert (features(data), data.target.name, codes(data)) == (["id"], "y", [])
    assert (list(data.column("dose").labels), cells(data, "dose")) == (["low", "high"], dose.to_list())


@pytest.mark.parametrize(
    ("text", "named"),
    [("a,,b\n1.5,,2\n3,,4.5\n", "column 2"), ("gene,S1,S2,S3,S4\nA,1,,3,2\nB,4,,6,3\nC,7,,9,5\n", "“S2”")],
)
def test_an_empty_column_is_named(tmp_path, text, named):
    (path := tmp_path / "t.csv").write_text(text)
    assert named in notice(read_files(path, transpose=text.startswith("gene")), "skipped-columns").text
