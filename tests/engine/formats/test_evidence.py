"""Layouts and roles that a table shows by its values, whatever its field calls things."""

import json

import numpy as np
import pytest

from eigenlens_engine.formats.reading import is_question
from eigenlens_engine.health.stages import health
from eigenlens_engine.recipe import Recipe
from eigenlens_engine.settings.source import Source
from eigenlens_engine.stages import Run
from support.tables import cells, codes, features, fixed_options, notice, numbers, read_files, read_text

RNG = np.random.default_rng(0)
LEVELS = (RNG.lognormal(5, 2, (60, 1)) * RNG.lognormal(0, 0.2, (60, 6))).round(2)  # variables x samples
NOISE = RNG.normal(10, 1, (24, 3)).round(3)
SAMPLES = ["wt_1", "wt_2", "wt_3", "mut_1", "mut_2", "mut_3"]
WORDS = [f"{first}{second}ine" for first in "bcdfghjklm" for second in "aeiouy"]


def table(*rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def in_rows(*top, names=WORDS):
    return table(*top, *([name, *row] for name, row in zip(names, LEVELS, strict=True)))


def beside(name, column):
    return table([name, "a", "b", "c"], *([cell, *row] for cell, row in zip(column, NOISE, strict=True)))


def test_like_sized_rows_under_replicates_are_variables_whatever_the_corner_says():
    data = read_text(in_rows(["Stoff", *SAMPLES]))
    assert (numbers(data), features(data), codes(data)) == (LEVELS.T.tolist(), WORDS, ["transposed"])


def test_the_same_table_the_other_way_round_stays_as_it_is():
    data = read_text(table(["", *WORDS], *([name, *row] for name, row in zip(SAMPLES, LEVELS.T, strict=True))))
    assert (numbers(data), codes(data)) == (LEVELS.T.tolist(), [])


def test_a_close_call_is_the_first_notice_and_an_answer_ends_it():
    text = "A title\n" + in_rows(["", *"uvwxyz"])
    first = read_text(text).notices[0]
    assert is_question(first)
    assert "--transpose" in first.text
    assert not any(map(is_question, read_text(text, transpose=False).notices))
    assert numbers(read_text(text, **fixed_options(first))) == LEVELS.T.tolist()


def test_version_1_keeps_its_own_guess():
    assert numbers(read_text(in_rows(["Stoff", *SAMPLES]), as_version_1=True)) == LEVELS.tolist()
    catalysts = [f"{metal}/Al2O3" for metal in ("Ni", "Co", "Cu", "Fe", "Zn", "Mo")]
    text = table(["catalyst", "a", "b", "c"], *([name, *row] for name, row in zip(catalysts, NOISE, strict=False)))
    assert (read_text(text).n_samples, read_text(text, as_version_1=True).n_samples) == (6, 3)


@pytest.mark.parametrize(
    "top",
    [
        [["", *"uvwxyz"], ["Futter", *["fat"] * 3, *["lean"] * 3]],
        [["", *"uvwxyz"], ["Futter", 1, 1, 1, 2, 2, 2]],
        [["Futter", *["fat"] * 3, *["lean"] * 3], ["", *"uvwxyz"]],
        [["", "fat", "", "", "lean", "", ""], ["", *SAMPLES]],
        [["", *["fat"] * 3, *["lean"] * 3]],
    ],
)
def test_a_row_of_classes_is_found_whatever_its_name_and_place(top):
    data = read_text(in_rows(*top))
    assert numbers(data) == LEVELS.T.tolist()
    assert data.groups(data.target).codes.tolist() == [0, 0, 0, 1, 1, 1]


def test_an_axis_below_a_row_of_classes_names_the_features():
    data = read_text(in_rows(["No:", *range(1, 7)], ["x", *"aaabbb"], names=np.arange(60) + 400.5))
    assert (features(data)[0], numbers(data)) == ("400.5", LEVELS.T.tolist())


def test_a_mass_beside_the_samples_is_no_sample():
    rows = ([name, mass, *row] for name, mass, row in zip(WORDS, RNG.uniform(80, 900, 60), LEVELS, strict=True))
    data = read_text(table(["", "weight", *SAMPLES], *rows))
    assert cells(data, "sample") == SAMPLES
    assert "“weight”" in notice(data, "variable-descriptions").text


def test_samples_that_are_mostly_the_missing_mark_stay():
    values = LEVELS * (np.arange(60)[:, None] % 3 <= np.arange(6))
    text = table(["", *SAMPLES], *([name, *row] for name, row in zip(WORDS, values, strict=True))).replace(",0.0", ",0")
    assert read_text(text, transpose=True, missing_marks=("0",)).n_samples == 6


@pytest.mark.parametrize("error", ["{} Error", "{}_err", "{} +/-", "{} 2σ", "Error"])
def test_an_instruments_errors_are_no_features(error):
    names = [name for element in ("Fe", "Cu", "Zn") for name in (element, error.format(element))]
    assert features(read_text(table(names, *LEVELS))) == ["Fe", "Cu", "Zn"]


def test_tags_are_ids_by_their_heading_and_doubted_without_one():
    tags = RNG.permutation(np.arange(1000, 2000))[:24]
    assert read_text(beside("Rat", tags)).identifier.name == "Rat"
    assert "“Tier”" in notice(read_text(beside("Tier", tags)), "doubtful-feature").text


@pytest.mark.parametrize("labels", [["0.1", "1", "10"], ["AABB", "AaBb", "aabb"], ["HET", "NULL", "WT"]])
def test_doses_and_genotypes_are_classes(labels):
    data = read_text(beside("group", np.repeat(labels, 8)))
    assert sorted(data.groups(data.target).labels) == labels


def test_null_is_missing_where_the_numbers_use_it_too():
    text = beside("group", np.repeat(["HET", "NULL", "WT"], 8)).replace(str(NOISE[0, 0]), "NULL")
    assert list(read_text(text).target.labels) == ["HET", "WT"]


def test_remarks_do_not_change_the_target():
    rows = [[*row, "NS"[at % 2], ("wet", "dry")[at // 12]] for at, row in enumerate(NOISE)]
    noted = [[*row, "checked" if at % 5 else "again"] for at, row in enumerate(rows)]
    assert read_text(table(["a", "b", "c", "wind", "rain", "Remarks"], *noted)).target.name == "rain"


def test_gaps_that_follow_the_class_are_pointed_out_and_scattered_ones_are_not():
    def text(gaps):
        rows = (
            ["ND" if gap else a, b, c, "xy"[at // 12]]
            for at, (gap, (a, b, c)) in enumerate(zip(gaps, NOISE, strict=True))
        )
        return table(["a", "b", "c", "group"], *rows)

    found = notice(read_text(text(np.arange(24) < 12)), "gaps-by-class")
    assert fixed_options(found) == {"below_limit": "half"}
    assert "gaps-by-class" not in codes(read_text(text(np.arange(24) % 2)))


def test_99_among_answers_is_pointed_out_with_its_fix():
    answers = RNG.integers(1, 6, (40, 6))
    assert "answer-codes" not in codes(read_text(table("abcdef", *answers)))
    answers[[3, 30], 2] = 99
    text = table("abcdef", *answers)
    assert np.nanmax(read_text(text, **fixed_options(notice(read_text(text), "answer-codes"))).numbers) == 5


@pytest.mark.parametrize(
    "scale",
    [
        ["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree"],
        ["Very dissatisfied", "Somewhat dissatisfied", "Somewhat satisfied", "Very satisfied"],
        ["Never", "Rarely", "Sometimes", "Often", "Always"],
        ["Not at all useful", "Slightly useful", "Useful", "Very useful"],
        ["1 - nie", "2 - selten", "3 - oft"],
        ["No", "Yes"],
    ],
)
def test_answers_are_numbered_in_their_order(scale):
    steps = RNG.integers(len(scale), size=(40, 4))
    data = read_text(table("abcd", *np.array(scale)[steps], ["Don't know", *[scale[0]] * 3]))
    assert numbers(data) == [*(steps + 1).tolist(), [None, 1, 1, 1]]
    assert "Don't know" in notice(data, "missing-marks").text


def test_unknown_answers_are_labels_until_their_order_is_given():
    steps = RNG.integers(3, size=(40, 4))
    text = table("abcd", *np.array(["nie", "selten", "oft"])[steps])
    assert [column.kind for column in read_text(text).features] == ["category"] * 4
    assert numbers(read_text(text, answers=("nie < selten < oft",))) == (steps + 1).tolist()


def test_the_factors_of_an_experiment_are_no_answers():
    factors = RNG.choice(["low", "high"], (24, 3))
    data = read_text(table(["p", "q", "r", "yield"], *np.column_stack([factors, NOISE[:, 0]])))
    assert features(data) == ["yield"]


@pytest.mark.parametrize(
    "name", ["ftir_coffee_groupcode.csv", "carbom.xlsx", "long_alaska_lakes.csv", "ekh_phytoliths.xlsx"]
)
def test_real_files_need_no_option(shared, name):
    expected = json.loads((shared / "wild" / "EXPECTED.json").read_text(encoding="utf-8"))["files"][name]
    data = read_files(shared / "wild" / name, sheet="ID" if name.startswith("ekh") else None)
    values = data.matrix(data.features)
    assert values.shape == (expected["n_samples"], expected["n_features"])
    assert np.nansum(values) == pytest.approx(expected["check"]["value"])


def test_the_health_check_repeats_a_suspicion_and_its_fix_ends_it():
    answers = np.random.default_rng(1).integers(1, 6, (40, 6))
    answers[3, 2] = 99
    recipe = Recipe(Source(pasted=table("abcdef", *answers)))
    (check,) = (check for check in health(Run(recipe)).checks if "99" in check.text and "answer" in check.text)
    assert check.level == "warning"
    assert check.title not in [each.title for each in health(Run(recipe.fixed(check.fix))).checks]


def test_one_misspelt_answer_does_not_cost_its_question():
    answers = np.array(["never", "rarely", "often", "always"])[np.random.default_rng(1).integers(4, size=(40, 4))]
    data = read_text(table("abcd", *answers).replace("often", "ofen", 1))
    assert (features(data), np.isnan(data.numbers).sum()) == (list("abcd"), 1)
    assert "“ofen”" in notice(data, "stray-text").text
