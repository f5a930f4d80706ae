"""Opening a folder of spectra, beside a plain loop over the library's reader. `--quick` uses a tenth of the files."""

import sys
import tempfile
from pathlib import Path

import jcamp
import numpy as np
import spc_io
import spc_io.high_level
from harness import extra_megabytes, print_ratio, timed

from eigenlens_engine.recipe import Recipe
from eigenlens_engine.sources.identify import source_for
from eigenlens_engine.sources.loading import source_table
from eigenlens_engine.stages import Run

N_FILES, N_POINTS = 200 if "--quick" in sys.argv else 2000, 2000
GRID = np.linspace(4000, 400, N_POINTS)
HEADER = "".join(f"#Setting {number}=\ton\n" for number in range(30))


def lines(x, y, form):
    return (form * len(x)) % tuple(np.column_stack([x, y]).ravel())


def write_text(path, x, y):
    path.write_text(HEADER + lines(x, y, "%.4f\t%.6f\n"))


def write_unkind(path, x, y):
    """Each file on a grid of its own, with decimal commas and notes below."""
    x = x + np.random.default_rng(list(path.name.encode())).uniform(-3, 3)
    path.write_text(HEADER + lines(x, y, "%.4f;%.6f\n").replace(".", ",") + "End of data\n")


def write_spc(path, x, y):
    spectrum = spc_io.high_level.SPC(xarray=spc_io.high_level.EvenAxis(x[0], x[-1], len(x)), xtype="XWAVEN")
    spectrum.add_subfile(yarray=y)
    path.write_bytes(spectrum.to_spc_raw().to_bytes())


def write_jcamp(path, x, y):
    head = f"##TITLE=t\n##JCAMP-DX=4.24\n##XUNITS=1/CM\n##FIRSTX={x[0]}\n##LASTX={x[-1]}\n##NPOINTS={len(x)}\n"
    rows = ("%.3f" + " %.6f" * 8 + "\n") * (len(x) // 8) % tuple(np.column_stack([x[::8], y.reshape(-1, 8)]).ravel())
    path.write_text(f"{head}##XYDATA=(X++(Y..Y))\n{rows}##END=\n")


def read_unkind(path):
    x, y = np.loadtxt(path.read_text().replace(",", ".").splitlines()[:-1], delimiter=";").T
    return np.interp(GRID[2:-2], x[::-1], y[::-1])


def read_spc(path):
    with path.open("rb") as file:
        return spc_io.SPC.from_bytes_io(file)[0].yarray


def compare(job, suffix, write, peer, read, tolerance=1e-12):
    random = np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"s{number:04}{suffix}") for number in range(N_FILES)]
        for path in paths:
            write(path, GRID, np.sin(GRID / 90) + random.normal(0, 1e-3, N_POINTS))

        def ours():
            data = source_table(Run(Recipe(source_for([Path(folder)]))))
            return data.matrix(data.features)

        (our_time, found), (peer_time, expected) = timed(ours), timed(lambda: np.array([*map(read, paths)]))
        np.testing.assert_allclose(found[:, :1000], expected[:, :1000], atol=tolerance)
        print_ratio(f"{N_FILES:,} x {N_POINTS:,}, {job}", our_time, peer, peer_time, 0.67)
        print(f"  extra memory: {extra_megabytes(ours):.0f} MB for {found.nbytes / 1e6:.0f} MB of data")


if __name__ == "__main__":
    compare("text", ".txt", write_text, "numpy.loadtxt", lambda path: np.loadtxt(path)[:, 1])
    compare("SPC", ".spc", write_spc, "spc-io", read_spc)
    compare("JCAMP-DX", ".jdx", write_jcamp, "jcamp", lambda path: jcamp.readfile(str(path))["y"])
    # The grids that are chosen differ by a step or two.
    compare("a grid for each file", ".csv", write_unkind, "numpy.loadtxt and interp", read_unkind, 0.1)
