"""Reading CSV files, beside pandas.read_csv: python benchmarks/reading_speed.py [--quick]"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
from harness import print_ratio, timed

from eigenlens_engine.prepare.api import read_table

# The whole process is measured, since the parser's own memory is invisible to tracemalloc.
_PEAK = """
import sys
from eigenlens_engine.prepare.api import read_table
read_table(sys.argv[1])
print(next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")))
"""


def written(folder: Path, n_rows: int, n_features: int) -> Path:
    """A sample name, a class and numbers with six decimals."""
    rng = np.random.default_rng(0)
    path = folder / f"{n_rows}x{n_features}.csv"
    labels = pl.DataFrame({"sample": [f"S{row}" for row in range(n_rows)], "class": rng.choice(list("abc"), n_rows)})
    numbers = pl.from_numpy(rng.normal(size=(n_rows, n_features)), [f"v{column}" for column in range(n_features)])
    labels.hstack(numbers).write_csv(path, float_precision=6)
    return path


def written_unkindly(folder: Path, n_rows: int, n_features: int) -> Path:
    """As R writes on Windows: quoted labels, all digits, and NA in a hundredth of the cells."""
    rng = np.random.default_rng(0)
    path = folder / "unkind.csv"
    values = np.where(rng.random((n_rows, n_features)) < 0.01, np.nan, rng.lognormal(size=(n_rows, n_features)))
    labels = pl.DataFrame({"sample": [f"S{row}" for row in range(n_rows)], "site": rng.choice(["Öl", "Au"], n_rows)})
    numbers = pl.from_numpy(values, [f"v{column}" for column in range(n_features)]).fill_nan(None)
    labels.hstack(numbers).write_csv(path, null_value="NA", quote_style="non_numeric", line_terminator="\r\n")
    return path


def compare(path: Path, job: str, target: float | None) -> float:
    ours, table = timed(lambda: read_table(path))
    peer, frame = timed(lambda: pd.read_csv(path), repeats=3 if table.n_features < 1000 else 1)
    np.testing.assert_allclose(table.X, frame.iloc[:, 2:].to_numpy(), rtol=1e-11)
    print_ratio(job, ours, "pandas.read_csv", peer, target)
    return ours


def main() -> None:
    n_rows, n_wide = (20_000, 5_000) if "--quick" in sys.argv else (200_000, 50_000)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        tall = written(folder, n_rows, 50)
        time = compare(tall, f"{n_rows:,} x 50", 1 / 1.3)
        if sys.platform == "linux":
            peak = int(subprocess.check_output([sys.executable, "-c", _PEAK, tall])) * 1024 / 1e6
            print(f"peak memory of the process: {peak:.0f} MB  (target 500 MB: {'met' if peak < 500 else 'MISSED'})")
        compare(written_unkindly(folder, n_rows, 50), f"{n_rows:,} x 50, with quotes, NA and all digits", 1 / 1.3)
        compare(written(folder, 100, n_wide), f"100 x {n_wide:,}", 2)
        growth = time / compare(written(folder, n_rows // 10, 50), f"{n_rows // 10:,} x 50", None)
        print(f"ten times the rows: {growth:.1f}x the time  (target 12x: {'met' if growth <= 12 else 'MISSED'})")


if __name__ == "__main__":
    main()
