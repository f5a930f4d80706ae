"""One table in random dialects reads back the same, and random damage ends in a table or a typed error."""

import gzip
import random
from contextlib import suppress

import numpy as np
import pytest

from eigenlens_engine.core.errors import EigenlensError
from support.tables import cells, features, read_files, read_text

NAMES = ["mass", "température", "Na", "flow rate", "pH", "size"]


def random_file(rng):
    """The file's bytes, and the names, classes and values that it holds."""
    names = rng.sample(NAMES, rng.randint(2, 6))
    values = np.array(
        [[round(rng.gauss(0, 10 ** rng.randint(0, 4)), 2) for _ in names] for _ in range(rng.randint(6, 25))]
    )
    values[2:][np.array([[rng.random() < 0.08 for _ in names] for _ in values[2:]])] = np.nan
    classes = [("low dose", "control")[row % 2] for row in range(len(values))]
    separator, decimal = rng.choice(",;\t| "), rng.choice(".,")
    thousands = rng.choice(["", "", " ", "'", "," if decimal == "." else "."])
    missing = rng.choice(["NA", "n/a", "#DIV/0!", "NaN", "NA" if separator == " " else ""])
    quotes_all, gap = rng.random() < 0.2, rng.choice(["", "", " "])

    def number(value):
        return missing if np.isnan(value) else f"{value:,.2f}".translate({44: thousands, 46: decimal})

    def line(row):
        return (separator + gap).join(f'"{cell}"' if quotes_all or separator in cell else cell for cell in row)

    rows = [[f"s{row}", classes[row], *map(number, values[row])] for row in range(len(values))]
    lines = [line(["sample", "group", *names][rng.random() < 0.15 :])]
    if rng.random() < 0.2 and separator != " " and lines[0].lstrip('"').startswith("sample"):
        lines.append(line(["", "", *(rng.choice(["g", "mg/L", "%", "°C"]) for _ in names)]))
    lines += [line(row) + rng.choice(["\n", *[""] * 15]) for row in rows]
    above = rng.choice([[], [], ["Results of run 7", ""], ["# exported 2024-01-02", "# by Ann, lab 3"]])
    below = rng.choice([[], [], ["", "Checked by Ann: fine"], [line(["Total", "all", *map(number, values[0])])]])
    text = "\n".join([*above, *lines, *below, *[""] * rng.randint(0, 2)]).replace(
        "\n", rng.choice(["\n", "\r\n", "\r"])
    )
    content = text.encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
    return rng.choice([bytes, bytes, gzip.compress])(content), names, classes, values


@pytest.mark.parametrize("seed", range(120))
def test_a_table_in_a_random_dialect_reads_back_the_same(tmp_path, seed):
    content, names, classes, values = random_file(random.Random(seed))
    (path := tmp_path / "table.txt").write_bytes(content)
    data = read_files(path)
    assert (features(data), cells(data, "group")) == (names, classes)
    np.testing.assert_array_equal(data.matrix(data.features), values)


PIECES = [*',,,;;\t\t  \n\n\n\r"#%<-', "1", "2.5", "3,5", "1,234", "1e308", "-1e308", "NA", "a", "gene", "Total", "mg",
          "<LOD", "inf", "2024-01-02", "é", "\0", "0", "class", "id", "year"]  # fmt: skip
CHOICES = {
    "separator": [",", " ", "  ", "é"],
    "decimal": [",", "."],
    "header_row": [0, 1, 2, 5],
    "transpose": [True, False],
    "units_row": [True, False],
    "annotation_rows": [0, 1, 9],
    "below_limit": ["half"],
    "keep_footer": [True],
    "missing_marks": [("1", "a")],
    "kinds": [(("a", "number"), ("column 1", "date")), (("column 2", "category"), ("column 1", "number"))],
}


def random_text(rng):
    if rng.random() < 0.4:
        return "".join(rng.choices(PIECES, k=rng.randint(0, 60)))
    separator, width = rng.choice(",;\t "), rng.randint(1, 6)
    usual = rng.choices([*PIECES[18:], "", ""], k=width)
    rows = [[rng.choice(PIECES) if rng.random() < 0.25 else cell for cell in usual] for _ in range(rng.randint(1, 12))]
    return "\n".join(separator.join(row) for row in rows)


@pytest.mark.parametrize("seed", range(8))
def test_random_text_ends_in_a_sound_table_or_a_typed_error(seed):
    rng = random.Random(seed)
    n_read = 0
    for _ in range(60):
        options = {name: rng.choice(values) for name, values in CHOICES.items() if rng.random() < 0.12}
        with suppress(EigenlensError):
            data = read_text(random_text(rng), **options)
            n_read += 1
            assert len(data.by_name) == len(data.columns) == data.numbers.shape[1] + data.codes.shape[1]
            assert len(data.numbers) == len(data.codes) == data.n_samples
            assert not np.isinf(data.numbers).any()
            assert all(data.codes[:, c.slot].max() < len(c.labels) for c in data.columns if c.kind != "number")
    assert n_read >= 5
