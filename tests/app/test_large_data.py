import polars as pl
import pytest
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QLabel, QMenu

from eigenlens.window.large_data import LargeDataDialog, add_large_data_action
from eigenlens_engine.settings.compute import ComputeSettings
from support.cli import json_of, refusal_of
from support.streaming import N_ROWS, assert_same, measurements
from support.ui import button, click, settle


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    path = tmp_path_factory.mktemp("large") / "table.parquet"
    measurements().write_parquet(path)
    return path


def test_inspect_counts_all_rows_of_a_streamed_table(table):
    streamed, held = json_of("inspect", table, "--memory-limit", "1MB"), json_of("inspect", table)
    assert "is streamed" in streamed["notices"][0]
    assert (streamed["n_samples"], streamed["n_missing"]) == (N_ROWS, held["n_missing"])
    assert_same(*([column.pop("mean") or 0 for column in answer["columns"]] for answer in (streamed, held)))
    assert streamed["columns"] == held["columns"]


def test_pca_writes_every_row_and_says_what_rests_on_the_sample(table, tmp_path):
    answer = json_of("pca", table, "--memory-limit", "1MB", "--diagnostics", "--out", tmp_path)
    assert answer["n_samples"] == N_ROWS
    assert_same(pl.read_csv(tmp_path / "scores.csv")["PC1"].var(), answer["explained_variance"][0])
    assert any("outliers" in text and "rests on the sample" in text for text in answer["notices"])


def test_a_limit_without_a_unit_is_refused(table):
    assert "400MB" in refusal_of("pca", table, "--memory-limit", "400")


def test_the_window_streams_under_the_limit_of_its_dialog(window, table):
    next(one for menu in window.findChildren(QMenu) for one in menu.actions() if "Large data" in one.text()).trigger()
    dialog = window.findChild(LargeDataDialog)
    dialog.limit.setText("plenty")
    click(button(dialog, "OK"))
    assert "not an amount of memory" in dialog.problem.text()
    dialog.limit.setText("1 MB")
    click(button(dialog, "OK"))
    window.open_paths([table])
    settle(window.session)
    window.tabs.show_page("PCA")
    settle(window.session)
    assert any("exact for all 9,000 rows" in label.text() for label in window.findChildren(QLabel) if label.isVisible())
    assert QSettings().value("large_data/memory_limit") == "1 MB"


def test_the_settings_come_back_with_nothing_to_undo(session, show):
    QSettings().setValue("large_data/memory_limit", "2.5 GB")
    menu = show(QMenu())
    add_large_data_action(menu, session, menu)
    assert session.recipe.compute == ComputeSettings(2_500_000_000)
    assert not session.history.canUndo()
