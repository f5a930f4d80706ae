"""Random lists of steps on awkward tables. Each command gives finite numbers or one plain refusal."""

import json
import random

import numpy as np
import pytest

from eigenlens_engine.prepare.steps import STEPS
from support.audit import NOT_A_NUMBER
from support.cli import run_command
from support.components import saved

_NOISE = np.random.default_rng(0).lognormal(2, 1, (80, 14))
TABLES = {  # the values, and how many classes
    "plain": (_NOISE[:24], 2),
    "one feature": (_NOISE[:24, :1], 2),
    "two rows": (_NOISE[:2], 2),
    "constant columns": (np.where(np.arange(14) % 3, _NOISE[:24], np.arange(14) % 2), 2),
    "40 classes": (_NOISE, 40),
    "gaps": (np.where(_NOISE > 4, _NOISE, np.nan)[:24], 3),
    "empty rows": (np.floor(_NOISE[:24] / 8) * (np.arange(24) % 7 > 0)[:, None], 2),
    "markup": (_NOISE[:24, :5] - 3, 2),
}
_OPTIONS = {
    "crop": ["from=904,to=920"],
    "cut": ["from=910,to=910"],
    "resample": ["step=3"],
    "savgol": ["window=3,order=1", "window=5,derivative=2"],
    "most-variable": ["n=1", "n=4"],
    "drift": ["order=order"],
    "average": ["by=batch", "by=subject"],
    "combat": ["batch=batch", "batch=subject"],
}
COMMANDS = {
    "prepare": [""],
    "compare": ["", "--test welch", "--test rank"],
    "cluster": ["", "--method kmeans -k 2", "--distance bray --method average", "--distance correlation -k 3"],
    "map": ["", "--distance aitchison", "--method nmds --distance jaccard", "--method ca", "--method factor"],
    "predict": [f"--method {model} --repeats 1 --permutations 3" for model in ("pls", "opls", "pcr", "lda")],
}


def try_random_steps(folder, command, name, seed):
    """The exit status, after checking what was said."""
    (values, n_classes), dice = TABLES[name], random.Random(f"{command} {name} {seed}")
    rows, mark = range(len(values)), "<b>&{0}%s" * (name == "markup")
    described = {"kind": [f"{mark}k{row % n_classes}" for row in rows], "batch": [f"b{row // 12}" for row in rows]}
    described["subject"] = [f"s{row % 12}" for row in rows]
    kinds = dice.choices(sorted(STEPS), k=dice.randint(1, 3))
    if {"drift", "filter-rsd", "filter-blank"} & set(kinds):
        described["type"] = [{0: "QC", 5: "QC", 7: "blank"}.get(row % 12, "sample") for row in rows]
    if "drift" in kinds:
        described["order"] = list(rows)
    names = [f"{mark}{900 + 2 * at} nm" for at in range(values.shape[1])]
    path = saved(folder / "table.csv", values, names, **described)
    steps = [f"--step={kind}:{dice.choice(_OPTIONS[kind])}" if kind in _OPTIONS else f"--step={kind}" for kind in kinds]
    words = [command, path, "--target", "kind", *steps, *dice.choice(COMMANDS[command]).split()]
    for form in (["--json"], ["--out", folder / "out"]):
        status, out, err = run_command(*words, *form)
        assert not NOT_A_NUMBER.search(out + err) and "eigenlens --help" not in err, words
        if status:
            assert (status, out, len(err.splitlines())) == (2, "", 1), words
        elif "--json" in form:
            json.loads(out, parse_constant=pytest.fail)
    return status


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_answers_or_refuses_plainly(tmp_path, command):
    assert 0 in [try_random_steps(tmp_path, command, name, seed=0) for name in TABLES]
