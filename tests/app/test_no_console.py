"""A program that is started from a menu on Windows has no standard streams."""

import sys

import pytest

from eigenlens.cli.main import main
from support.projects import write_table


@pytest.mark.parametrize(
    "words",
    [
        ("select", "--target", "kind", "--check", "--validate", "-k", "2"),
        ("select", "--target", "kind", "--relevance", "ks", "-k", "2"),
        ("pca", "--diagnostics", "--bootstrap"),
        ("lda", "--target", "kind"),
        ("dimension",),
    ],
    ids=" ".join,
)
def test_long_jobs_finish_without_a_console(words, tmp_path, monkeypatch):
    write_table(tmp_path / "table.csv", n_rows=30)
    monkeypatch.setattr(sys, "stdout", None)
    monkeypatch.setattr(sys, "stderr", None)
    assert main([*words, str(tmp_path / "table.csv"), "--out", str(tmp_path / "out")]) == 0
    assert list((tmp_path / "out").glob("*.csv"))
