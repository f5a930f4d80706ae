"""A further file is read as the first was: as new rows, through a saved model, and stacked."""

from dataclasses import replace

import msgspec
import numpy as np
import openpyxl
import pytest
from sklearn.decomposition import PCA

from eigenlens_engine.core.errors import EigenlensError
from eigenlens_engine.core.progress import silent
from eigenlens_engine.formats.guess import layout, roles
from eigenlens_engine.methods.pca.new_data import new_scores
from eigenlens_engine.methods.selection.shift.stages import sides
from eigenlens_engine.prepare.intake import source_reading
from eigenlens_engine.project.models import open_model, save_model
from eigenlens_engine.recipe import Recipe
from eigenlens_engine.settings.derived import DerivedColumn
from eigenlens_engine.settings.reading import ReadOptions, ResolvedReading
from eigenlens_engine.settings.source import Source
from eigenlens_engine.sources.identify import source_for
from eigenlens_engine.sources.tables.table import read_source
from eigenlens_engine.stages import Run
from support.cli import json_of
from support.tables import cells, codes, features, numbers, read_files

FIT = np.random.default_rng(0).normal(10, 2, (20, 3)).round(2)


def lines(header, pattern="{},{},{}", rows=FIT):
    return header + "".join(pattern.format(*row) + "\n" for row in rows)


class Further:
    """Gives a route's result for the new rows, and the right one for values worked out by hand."""

    def __init__(self, route, folder):
        self.route, self.fit, self.new = route, folder / "fit.csv", folder / "new.csv"

    def read(self, fit, new=None, changes=(), **options):
        self.fit.write_text(fit, "utf-8")
        if new:
            self.new.write_text(new, "utf-8")
        if self.route == "stacked":
            data = read_files(self.fit, self.new, **options)
            self.told = " ".join(map(str, data.notices))
            return np.array(numbers(data)[read_files(self.fit, **options).n_samples :])
        source = replace(source_for([self.fit]), options=ReadOptions(**options))
        run = Run(
            Recipe(source).changed({"pca.scale": "none", "pca.new_data": source_for([self.new]), **dict(changes)})
        )
        if self.route == "new data":
            scores, notices = new_scores(run, (0, 1)), run.notices
        else:
            save_model(run, "pca", path := self.fit.with_suffix(".eigenmodel"))
            applied = open_model(path).apply([self.new], silent)
            scores, notices = applied.facts["scores"][:, :2], applied.notices
        self.told = " ".join(map(str, notices))
        return scores

    def right(self, new, fitted=FIT):
        return pytest.approx(np.array(new) if self.route == "stacked" else PCA(2).fit(fitted).transform(new))


@pytest.fixture(params=["new data", "apply", "stacked"])
def further(request, tmp_path):
    return Further(request.param, tmp_path)


@pytest.fixture(params=["new data", "apply"])
def fitted(request, tmp_path):
    return Further(request.param, tmp_path)


@pytest.mark.parametrize(
    "new",
    [
        "a,b,c\n9,8.5,12\n",
        "Run 2\n\nC;A;B\n12;9;8,5\n",
        ",x\na,9\nb,8.5\nc,12\n",
        "a,b,c\nmg/l,mg/l,mg / L\n9,8.5,12\n",
    ],
)
def test_one_row_in_any_layout_is_enough(further, new):
    assert further.read(lines("a,b,c\nmg/L,mg/L,mg/L\n"), new) == further.right([[9, 8.5, 12]])


def test_a_chosen_row_of_units_does_not_take_a_new_sample(further):
    found = further.read(lines("a,b,c\ng,g,g\n"), "a,b,c\n9,8.5,12\n7,8,9\n", units_row=True)
    assert found == further.right([[9, 8.5, 12], [7, 8, 9]])


def test_another_unit_is_refused_by_name(further):
    with pytest.raises(EigenlensError, match=r"“a” is in µg/L in new\.csv, but in mg/L"):
        further.read(lines("a,b,c\nmg/L,mg/L,mg/L\n"), "a,b,c\nµg/L,mg/L,mg/L\n10500,10,10\n")


@pytest.mark.parametrize("style", ["0.0%", "0%"])
def test_a_workbooks_percentage_is_that_of_a_text_file(further, style):
    book = openpyxl.Workbook()
    book.active.append([None, "a", "b", "c"])
    book.active.append([None, 0.105, 9, 11])
    book.active["B2"].number_format = style
    further.new = further.new.with_suffix(".xlsx")
    book.save(further.new)
    assert further.read(lines("a,b,c\n", "{}%,{},{}")) == further.right([[10.5, 9, 11]])


def test_a_percentage_on_one_side_only_is_warned_of(further):
    further.read(lines("a,b,c\n", "{}%,{},{}"), "a,b,c\n0.105,9,11\n")
    assert "marks “a” as a percentage" in further.told


@pytest.mark.parametrize(
    ("new", "row"),
    [("a;b;c\n10;1.250;2.300\n", [10, 1250, 2300]), ("a,b,c\n10,1.250,2.300\n", [10, 1.25, 2.3]),
     ("a;b;c\n10.5;1.250;2.300\n", [10.5, 1.25, 2.3])],
)  # fmt: skip
def test_the_decimal_mark_is_the_first_tables_unless_the_file_shows_another(further, new, row):
    assert further.read(lines("a;b;c\n", "{};{};{}").replace(".", ","), new) == further.right([row])
    assert "two ways" not in further.told


def test_a_limit_of_detection_is_the_first_tables(further):
    half = FIT[:, 0].min() / 2
    found = further.read(lines("a,b,c\n"), "a,b,c\n<LOD,9,7\n18.8,10,10\n", below_limit="half")
    assert found == further.right([[half, 9, 7], [18.8, 10, 10]])


def test_columns_of_one_name_are_said_to_be_matched_by_position(further):
    assert further.read(lines("g,b,g\n"), "b,g,g\n1,2,3.5\n") == further.right([[2, 1, 3.5]])
    assert "matched by position, the first with the first: “g”, “g_2”" in further.told


def test_without_names_a_column_more_is_refused(further):
    assert further.read(lines(""), "9,8.5,12\n") == further.right([[9, 8.5, 12]])
    with pytest.raises(EigenlensError, match=r"4 columns of numbers|adds “column 4”"):
        further.read(lines(""), "101,9,8.5,12\n205,7,9.5,11\n")


def test_wavenumbers_that_are_rounded_otherwise_are_matched(further):
    axis, spectra = np.linspace(1800, 900, 30), np.random.default_rng(1).normal(size=(13, 30)).round(4)
    fit, new = (",".join(f"{point:.{digits}f}" for point in axis) + "\n" for digits in (4, 2))
    pattern = ",".join(["{}"] * 30)
    found = further.read(lines(fit, pattern, spectra[1:]), lines(new, pattern, spectra[:1]))
    assert found == further.right(spectra[:1], spectra[1:])
    assert "30 columns matched in spite of the spelling or rounding" in further.told


def test_a_label_is_the_fitted_one_and_an_unseen_one_is_named(fitted):
    rows = [(*row, ("north", "south")[at % 2]) for at, row in enumerate(FIT)]
    new = "a,b,c,site\n9,8,7,South\n9,8,7,north\n9,8,7,east\n"
    found = fitted.read(lines("a,b,c,site\n", "{},{},{},{}", rows), new, {"roles": (("site", "feature"),)})
    assert found[:2] == fitted.right([[9, 8, 7, 1], [9, 8, 7, 0]], np.column_stack([FIT, np.arange(20) % 2]))
    assert "No fitted row has “east” in “site”" in fitted.told


def test_stacked_labels_merge(tmp_path):
    (tmp_path / "1.csv").write_text("a,site\n1.5,north\n2,south\n3,south\n4,north\n")
    (tmp_path / "2.csv").write_text("a,site\n2.5,South\n")
    assert cells(read_files(tmp_path), "site")[-1] == "south"


def test_a_model_asks_only_for_its_features_and_what_they_are_derived_from(fitted):
    derived = DerivedColumn("twice", "2 * b"), DerivedColumn("unused", "c * c")
    found = fitted.read(lines("a,b,c\n"), "b,a\n8,9\n", {"derived": derived, "pca.features": ("a", "twice")})
    assert found == fitted.right([[9, 16]], FIT[:, :2] * [1, 2])


def test_a_stored_reading_outlasts_another_guess(tmp_path, monkeypatch):
    rows = [(at + 1, *row) for at, row in enumerate(FIT)]
    (path := tmp_path / "t.csv").write_text(lines("id,a,b,c\n-,g,g,g\n", "{},{},{},{}", rows))
    source = source_for([path])
    stored = msgspec.json.decode(msgspec.json.encode(source_reading(Run(Recipe(source)))), type=ResolvedReading)
    assert codes(read_source(replace(source, resolved=stored))) == codes(read_source(source))
    monkeypatch.setattr(layout, "_is_units_row", lambda *_: False)
    monkeypatch.setattr(roles.descriptions, "identifiers", lambda _: None)
    assert (read_source(source).n_samples, features(read_source(source))[0]) == (21, "id")
    data = read_source(replace(source, resolved=stored))
    assert (numbers(data), data.column("a").unit, "as-saved" in codes(data)) == (FIT.tolist(), "g", True)


def test_streamed_stacks_and_the_second_side_of_a_shift_follow_the_first_decimal_mark(tmp_path):
    first, second = tmp_path / "first.csv", tmp_path / "second.csv"
    first.write_text("a;b;c\n" + "".join(f"1.{100 + n % 800};{n % 7},5;{n % 5},25\n" for n in range(12_000)))
    second.write_text("a;b;c\n" + "".join(f"1.{100 + n % 800};{n % 7};{n % 5}\n" for n in range(12_000)))
    found = json_of("inspect", first, second, "--memory-limit", "1MB")
    assert found["columns"][0]["mean"] == pytest.approx(1499.5)
    recipe = Recipe(Source(paths=(str(first),))).changed({"selection.shift.source": Source(paths=(str(second),))})
    other = sides(Run(recipe))[1].data
    assert other.values(other.column("a")).mean() == pytest.approx(1499.5)
