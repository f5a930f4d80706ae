"""Awkward tables on every page and command. Each ends in finite numbers or a plain message.

A numpy warning is an error here, and on a worker it reaches the test as a fault on the page.
"""

import json

import pytest

from support.audit import NOT_A_NUMBER, every_page, faults_on, markup_on, offered_buttons
from support.cli import run_command
from support.components import AWKWARD, saved, saved_awkward
from support.ui import click, open_data, settle

MARKUP = "<img src=x onerror=alert(1)>"
NAMES = ["Ёмкость (мкФ) 濃度 تركيز", "very long name " * 40 + "end", MARKUP, "=cmd|{0}%s&\\"]
TABLES = [
    "two rows",
    "one feature",
    "one class",
    "40 classes",
    "all constant",
    "mostly missing",
    "huge",
    "odd names and infinities",
]
COMMANDS = [
    "inspect",
    "pca --diagnostics --varimax",
    "pca --components 1 --bootstrap",
    "pca --scale none --components 1 --diagnostics --new-data {path}",
    "pca --scale pareto --missing neighbours --normalise snv",
    "pca --scale range --missing pca --transform log1p --most-variable 2",
    "pca --missing drop-rows --normalise sum",
    "lda",
    "lda --leave-one-out --shrinkage 0.5",
    "select -k 2 --validate --permutations 3",
    *(f"select -k 2 --method {method}" for method in ("miq", "pearson", "mi", "forward", "backward", "exhaustive")),
    "select -k 2 --against {path}",
    "dimension",
    "dimension --scale none",
    "text",
    "faces",
]

# Further rounds of the same code would meet nothing new.
FEW_ROUNDS = {
    "selection.validation.permutations": 2,
    "selection.validation.repeats": 1,
    "predict.permutations": 2,
    "predict.repeats": 1,
    "predict.folds": 2,
    "selection.validation.folds": 2,
    "maps.permutations": 19,
    "dimension.distances.samples": 20,
}

# These meet the PCA tab in its own test, with every overlay on.
SEEN_BY_PCA = ("two rows", "one feature", "40 classes")


def saved_table(folder, name):
    path = folder / f"{name}.csv"
    if name != "odd names and infinities":
        return saved_awkward(path, name)
    return saved(path, AWKWARD["infinities"][0][:40], NAMES, kind=[NAMES[row % 3] for row in range(40)])


def test_every_page_draws_or_says_why_not(window, tmp_path, monkeypatch):
    for trees in ("N_TREES", "_TREES_AT_ONCE"):
        monkeypatch.setattr(f"eigenlens_engine.methods.predict.models.fitting.{trees}", 2)
    session, faults = window.session, []
    for name in TABLES:
        open_data(session, saved_table(tmp_path, name))
        changes = {"roles": (("kind", "target"),), "pca.new_data": session.recipe.source, "pca_view.biplot": True}
        session.edit("Use every page", changes | FEW_ROUNDS)
        # Eigenfaces turns every such table away for not being pictures, whatever its values.
        skipping = ["PCA"] * (name in SEEN_BY_PCA) + ["Eigenfaces"] * (name not in ("one feature", TABLES[-1]))
        for title, page in every_page(window, skipping=skipping):
            found, depth = faults_on(page), session.history.index()
            for button in offered_buttons(page)[:1]:
                click(button)
                settle(session)
                found += faults_on(page)
            page.grab()
            faults += [f"{name}, {title}: {fault[:300]}" for fault in found + markup_on(page, MARKUP)]
            session.history.setIndex(depth)
            if window.minimumSizeHint().width() > 1366 or page.pane.minimumSizeHint().width() > page.pane.width():
                faults.append(f"{name}, {title}: too wide for the window")
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("name", TABLES)
def test_every_command_answers_or_refuses_plainly(tmp_path, name):
    path, answered = saved_table(tmp_path, name), []
    for line in COMMANDS:
        command, *flags = (word.format(path=path) for word in line.split())
        words = [command, path, "--target", "kind", *flags]
        is_main = command not in answered
        status, out, err = run_command(*words, "--json", *(["--out", tmp_path / "out"] if is_main else []))
        assert not NOT_A_NUMBER.search(err), line
        if status == 0:
            answered.append(command)
            json.loads(out, parse_constant=pytest.fail)
            assert not (is_main and NOT_A_NUMBER.search(run_command(*words)[1])), line
        else:
            assert (status, out, len(err.splitlines())) == (2, "", 1), line
    assert "inspect" in answered
