import numpy as np
import pytest

from support.tables import codes, features, notice, read_text

RNG = np.random.default_rng(0)
MEASURED = {name: RNG.normal(size=30).round(3) for name in "pqr"}
CLASSES = np.repeat([1, 2, 3], 10)


def table(columns):
    return read_text("\n".join(",".join(map(str, row)) for row in [columns, *zip(*columns.values(), strict=True)]))


@pytest.mark.parametrize("name", ["class", "Cultivar", "Sorte", "V1"])
@pytest.mark.parametrize("values", [CLASSES, np.tile([0, 1, 2], 10), np.tile([-1, 1], 15)])
def test_class_codes_become_the_target_whatever_they_are_called(name, values):
    data = table({name: values, **MEASURED})
    assert (features(data), data.target.name, data.target.coded) == (list("pqr"), name, True)
    assert notice(data, "guessed-role").fix.roles == ((name, "feature"),)


def test_codes_among_the_measurements_stay_in_with_a_warning():
    data = table({"p": MEASURED["p"], "score": np.tile([1, 3, 2], 10), "q": MEASURED["q"]})
    assert "score" in features(data)
    assert notice(data, "doubtful-feature").fix.roles == (("score", "target"),)


@pytest.mark.parametrize(
    ("name", "values"),
    [("k", np.arange(1, 31)), ("k", RNG.permutation(30)), ("patient_id", 7 * np.arange(30)), ("", 3 * np.arange(30))],
)
def test_a_running_number_is_an_id(name, values):
    data = table({name: values, **MEASURED})
    assert (features(data), data.columns[0].role, codes(data)) == (list("pqr"), "id", ["guessed-role"])


@pytest.mark.parametrize(
    "extra",
    [
        {"eggs": RNG.poisson(40, 30)},
        {"mass": np.sort(RNG.normal(size=30))},
        {"NO": RNG.integers(5, 900, 30)},
        {"No. of leaves": RNG.integers(5, 90, 30)},
        {f"has {number}": RNG.integers(0, 2, 30) for number in range(8)},
    ],
)
def test_real_measurements_stay_features_without_a_word(extra):
    data = table({**MEASURED, **extra})
    assert (features(data), codes(data), data.target) == ([*MEASURED, *extra], [], None)


def test_text_gives_an_id_a_target_and_annotations():
    data = table({"tube": [f"t{n}" for n in range(30)], "room": list("ab") * 15, "group": list("xyz") * 10, **MEASURED})
    assert ([column.role for column in data.columns[:3]], codes(data)) == (["id", "annotation", "target"], [])


def test_the_one_number_beside_a_spectrum_is_the_target():
    data = table({"fat": RNG.normal(size=30), **{f"{900 + step} nm": RNG.normal(size=30) for step in range(40)}})
    assert (data.target.name, data.target.coded, len(data.features)) == ("fat", False, 40)
    assert "“fat”" in notice(data, "guessed-role").text


def test_the_last_feature_is_never_taken_out():
    assert features(table({"id": np.arange(30)})) == ["id"]


def test_classes_of_one_size_after_many_small_counts_get_a_warning():
    data = table({**{f"n{at}": RNG.poisson(2, 30) for at in range(8)}, "last": np.tile([0, 1, 2], 10)})
    assert notice(data, "doubtful-feature").fix.roles == (("last", "target"),)


def test_numbers_among_the_descriptions_of_a_wide_table_are_not_taken_for_measurements():
    peaks = {f"m{at}": RNG.normal(size=30).round(3) for at in range(70)}
    described = {"pooled": np.tile([0, 0, 1], 10), "Batch": np.ones(30, int), "BMI": RNG.normal(25, 3, 30).round(1)}
    data = table({**described, "class": np.tile(["a", "b"], 15), **peaks})
    assert features(data) == ["BMI", *peaks]
    assert notice(data, "guessed-role").fix.roles == (("pooled", "feature"), ("Batch", "feature"))
    assert notice(data, "doubtful-feature").fix.roles == (("BMI", "annotation"),)
    assert "pooled" in features(table({**described, "class": np.tile(["a", "b"], 15), **MEASURED}))
