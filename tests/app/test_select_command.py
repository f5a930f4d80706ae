from typing import get_args

import pandas as pd
import pytest

from eigenlens_engine.settings.selection import Method
from support.cli import json_of, refusal_of, run_command
from support.selection import awkward_tables, greedy_trap, saved, two_classes


@pytest.mark.parametrize("method", get_args(Method))
def test_every_method_finds_the_two_real_features(tmp_path, method):
    path = saved(tmp_path, two_classes(300, (0, 2, 0, 1.5)))
    answer = json_of("select", path, "--target", "y", "--method", method, "-k", 2, "--validate")
    assert answer["selected"] == ["x1", "x3"]
    scores = answer["validation"]
    # Two normal classes 2.5 standard deviations apart overlap by a tenth.
    assert (scores["honest"], scores["leaky"], scores["baseline"]) == pytest.approx((0.89, 0.89, 0.5), abs=0.05)


def test_the_summary_says_what_to_report_and_the_tables_are_written(tmp_path):
    path, out = saved(tmp_path, two_classes(shifts=(4, 1, 0, 0, 0, 0))), tmp_path / "out"
    extras = ("--check", "--compare", "--permutations", 9, "--against", path, "--out", out)
    status, text, _ = run_command("select", path, "--target", "y", "-k", 2, *extras)
    assert status == 0
    for part in ("mRMR picks 2 of 6", "Report a balanced accuracy", "the same 2 features", "p = 0.1", "None of 6"):
        assert part in text
    tables = {file.stem.lower().replace("_", "-").replace(" ", "-"): pd.read_csv(file) for file in out.iterdir()}
    assert tables["selected-features"].feature[0] == "x0"
    assert len(tables["methods-compared"]) == len(tables["validation"]) == 6


def test_exhaustive_search_gives_the_greedy_result_beside_the_best(tmp_path):
    answer = json_of("select", saved(tmp_path, greedy_trap()), "--target", "y", "--method", "exhaustive", "-k", 2)
    assert answer["selected"] == ["x1", "x2"]
    assert answer["greedy"][0] == "x0"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("--method", "exhaustive"), "1,073,741,823 subsets"),
        (("--force-in", "x99"), "no column “x99”"),
        (("--force-in", "x1", "--force-out", "x1"), "both in and out"),
        (("--criterion", "mdl"), "--criterion goes with"),
        (("--validate", "--folds", 1), "two folds"),
        (("--validate", "--group", "batch"), "no column “batch”"),
        (("-k", 0), "whole number"),
    ],
)
def test_refusals_name_the_cause(tmp_path, words, cause):
    assert cause in refusal_of("select", saved(tmp_path, two_classes(shifts=[0] * 30)), "--target", "y", *words)


@pytest.mark.parametrize("frame", [pytest.param(frame, id=name) for name, frame in awkward_tables()])
def test_awkward_data_ends_in_finite_numbers_or_a_message(tmp_path, frame):
    path = saved(tmp_path, frame)
    searches = [("--method", "backward", "--criterion", name) for name in ("linear", "cross-entropy", "mdl", "mi")]
    for words in [("--compare", "--permutations", 2), ("--method", "spearman"), ("--method", "exhaustive"), *searches]:
        status, out, err = run_command("select", path, "--target", "y", "--validate", "--out", tmp_path / "out", *words)
        assert (status, len(err.splitlines())) == (2, 1) if status else "Report a" in out
        assert not {"nan", "inf", "-inf"} & set(out.split())


def test_categories_are_still_ranked_when_no_number_is_left(tmp_path):
    frame = two_classes(shifts=(1, 1)).assign(soil=["clay", "sand", "clay", "peat"] * 20)
    frame.loc[0, "x0"] = frame.loc[1, "x1"] = None
    answer = json_of("select", saved(tmp_path, frame), "--target", "y", "--missing", "drop-columns", "--validate")
    assert (answer["selected"], answer["validation"]["honest"]) == (["soil"], 1.0)
    assert any("x0, x1" in notice for notice in answer["notices"])
