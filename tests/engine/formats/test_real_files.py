import json

import numpy as np
import pytest

from support.tables import codes, read_files


def test_each_messy_file_gives_its_samples_missing_cells_and_sum(shared):
    files = json.loads((shared / "messy" / "EXPECTED.json").read_text(encoding="utf-8"))["files"]
    assert files
    for name, expected in files.items():
        data = read_files(shared / "messy" / name)
        total = np.nansum(data.values(data.column(expected["sum"]["column"])))
        found = (data.n_samples, np.isnan(data.matrix(data.features)).sum(), total)
        wanted = (expected["n_samples"], expected["n_missing_cells"], expected["sum"]["value"])
        assert found == pytest.approx(wanted, rel=1e-9), name


@pytest.mark.parametrize(
    ("name", "shape", "target", "notices"),
    [
        ("wine.csv", (178, 13), "cultivar", []),
        ("golub_leukaemia.csv.gz", (72, 7129), "class", []),
        ("magic_gamma.csv.gz", (19020, 10), "class", []),
        ("usarrests.csv", (50, 4), None, []),
        ("penguins.csv", (344, 4), "species", ["missing-marks", "guessed-role"]),
        ("test_colon_s3.csv", (62, 2000), "class", ["guessed-role"]),
        ("gasoline_nir.csv", (60, 401), "octane", ["guessed-role"]),
        (
            "clustvis_nki.csv",
            (337, 56),
            "Study",
            ["transposed", "variable-descriptions", "missing-marks", "guessed-role"],
        ),
    ],
)
def test_real_tables_get_their_roles_and_few_notices(shared, name, shape, target, notices):
    data = read_files(shared / "tables" / name)
    assert (data.matrix(data.features).shape, data.target and data.target.name, codes(data)) == (shape, target, notices)
