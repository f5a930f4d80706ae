"""The files of SPSS, Stata, R, MATLAB and scanpy."""

import bz2
import lzma
import struct
import subprocess
import zlib

import h5py
import numpy as np
import pandas as pd
import pytest
import rdata
from scipy import sparse
from scipy.io import savemat

from eigenlens_engine.core.errors import LimitError, ReadError
from eigenlens_engine.core.progress import Cancelled
from eigenlens_engine.settings.source import Source
from eigenlens_engine.sources.tables.table import read_source
from support import programs
from support.tables import cells, codes, features, notice, numbers, read_files

X = np.random.default_rng(0).normal(size=(6, 4)).round(2)
KINDS = ["low", "high", "low", "high", "high", "low"]


def test_spss_labels_become_classes_in_order_and_missing_codes_go(tmp_path):
    answers = {f"q{number}": [1, 2, 3, 9, 2, 1] for number in range(3)}
    frame = pd.DataFrame({"dose": [1, 2, 1, 2, 2, 1], "age": [31.5, 998, 40, 999, 52, 28], **answers})
    scale = {1: "never", 2: "sometimes", 3: "always", 9: "no answer"}
    with (path := tmp_path / "t.sav").open("wb") as file:
        programs.write_statistics(
            "sav",
            frame,
            file,
            column_labels={"age": "Age at entry"},
            variable_value_labels={"dose": {1: "low", 2: "high"}, **dict.fromkeys(answers, scale)},
            missing_ranges={"age": [{"lo": 998, "hi": 999}], **{name: [9] for name in answers}},
        )
    data = read_files(path)
    assert (cells(data, "dose"), list(data.column("dose").labels)) == (KINDS, ["low", "high"])
    assert cells(data, "age") == ["31.5", "", "40", "", "52", "28"]
    assert cells(data, "q1") == ["1", "2", "3", "", "2", "1"]
    assert notice(data, "missing-codes").text.startswith("5 cells")
    assert data.column("age").about == "Age at entry"


def test_stata_letters_for_missing_values_are_missing(tmp_path):
    frame = pd.DataFrame({"x": [1.5, "a", 2.5], "y": [1.25, 2.5, 4.5]})
    with (path := tmp_path / "t.dta").open("wb") as file:
        programs.write_statistics("dta", frame, file, missing_user_values={"x": ["a"]})
    assert numbers(read_files(path)) == [[1.5, 1.25], [None, 2.5], [2.5, 4.5]]


def test_a_workspace_of_r_gives_its_largest_table_or_the_chosen_one(tmp_path):
    frame = pd.DataFrame(
        {"mass": X[:, 0], "dose": pd.Categorical(KINDS, ["low", "high"])}, index=pd.Index(list("uvwxyz"), dtype=object)
    )
    rdata.write_rda(
        path := tmp_path / "t.RData", {"sites": frame, "study": {"x": X, "y": np.array(KINDS)}}, compression="xz"
    )
    data = read_files(path)
    assert (numbers(data), cells(data, data.target.name)) == (X.tolist(), KINDS)
    assert "“sites”" in notice(data, "sheet").text
    data = read_files(path, sheet="sites")
    assert (features(data), list(data.target.labels), data.row_name(1)) == (["mass"], ["low", "high"], "v")


@pytest.mark.parametrize("pack", [bz2.compress, lzma.compress])
def test_another_file_packed_as_r_packs_its_own_is_named(tmp_path, pack):
    (path := tmp_path / "t.csv.xz").write_bytes(pack(b"a,b\n1,2\n"))
    with pytest.raises(ReadError, match="packed with bzip2 or xz"):
        read_files(path)


def test_classes_and_an_axis_tell_which_way_round_a_matrix_is(tmp_path):
    variables = {"spectra": X.T, "nm": [400, 410, 420, 430], "group": np.array(KINDS, dtype=object)}
    savemat(path := tmp_path / "t.mat", {"study": variables}, do_compression=True)
    data = read_files(path)
    assert (numbers(data), features(data), cells(data, "group")) == (X.tolist(), ["400", "410", "420", "430"], KINDS)
    assert "transposed" in codes(data)
    assert numbers(read_files(path, transpose=False)) == X.T.tolist()


def test_sorted_concentrations_are_no_axis(tmp_path):
    savemat(path := tmp_path / "t.mat", {"X": X, "sugar": np.linspace(0.5, 3, 6)}, format="4")
    assert (numbers(data := read_files(path)), data.target.name) == (X.tolist(), "sugar")


def write_matlab_73(path, fill):
    with h5py.File(path, "w", userblock_size=512) as root:
        fill(root)
    with path.open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")


def test_matlab_73_has_its_dimensions_reversed_and_its_cells_elsewhere(tmp_path):
    def fill(root):
        root["X"] = X.T
        for number, kind in enumerate(KINDS):
            root[f"#refs#/{number}"] = np.array([[ord(letter)] for letter in kind], dtype=np.uint16)
            root[f"#refs#/{number}"].attrs["MATLAB_class"] = np.bytes_("char")
        root["dose"] = np.array([[root[f"#refs#/{number}"].ref for number in range(6)]], dtype=h5py.ref_dtype)
        root["T"] = np.ones((1, 6), dtype=np.uint32)
        root["T"].attrs["MATLAB_object_decode"] = 3

    write_matlab_73(path := tmp_path / "t.mat", fill)
    data = read_files(path)
    assert (numbers(data), cells(data, "dose")) == (X.tolist(), KINDS)
    assert "writetable" in notice(data, "unread-variables").text


def test_h5ad_gives_the_chosen_matrix_with_what_describes_its_cells_and_genes(tmp_path):
    layers, kinds = {"counts": sparse.csc_array(X * 2)}, (["low", "high"], [0, 1, 0, 1, 1, -1])
    programs.write_h5ad(sparse.csr_array(X), path := tmp_path / "t.h5ad", layers, kinds, list("ABCD"))
    data = read_files(path)
    assert (numbers(data), data.target.name, cells(data, "kind")) == (X.tolist(), "kind", [*KINDS[:5], ""])
    assert (data.row_name(2), data.column("var1").title, cells(data, "age")[4:]) == ("obs2", "B", ["7", ""])
    assert numbers(read_files(path, sheet="layers/counts")) == (X * 2).tolist()


def test_sizes_are_checked_before_anything_is_unpacked(tmp_path):
    programs.write_h5ad(sparse.csr_array((30_000, 30_000)), tmp_path / "sparse")
    write_matlab_73(tmp_path / "new", lambda root: root.create_dataset("X", (10**5, 10**5), float, chunks=True))
    start = zlib.compress(struct.pack("<II", 14, 4_000_000_000))
    (tmp_path / "old").write_bytes(b"MATLAB 5.0".ljust(124) + b"\0\1IM" + struct.pack("<II", 15, len(start)) + start)
    for name in ("sparse", "new", "old"):
        with pytest.raises(LimitError, match="the limit"):
            read_files(tmp_path / name)


def test_a_file_that_crashes_its_library_is_called_damaged(tmp_path):
    savemat(path := tmp_path / "t.mat", {"X": X})
    # scipy looks up the type of the numbers without checking it.
    path.write_bytes(path.read_bytes().replace(struct.pack("<II", 9, X.nbytes), struct.pack("<II", 0, X.nbytes)))
    with pytest.raises(ReadError, match="damaged"):
        read_files(path)


def test_cancel_ends_the_reading_process(tmp_path, monkeypatch):
    savemat(path := tmp_path / "t.mat", {"X": X})
    started, start = [], subprocess.Popen
    monkeypatch.setattr(
        subprocess, "Popen", lambda *given, **named: started.append(start(*given, **named)) or started[0]
    )

    def progress(*_):
        if started:
            raise Cancelled

    with pytest.raises(Cancelled):
        read_source(Source(paths=(str(path),)), progress)
    assert started[0].returncode not in (None, 0)
