import numpy as np
import pandas as pd
import pytest

from eigenlens_engine.core.figure import Bars, Curve, Heat
from eigenlens_engine.prepare.steps import parse_step
from eigenlens_widgets.panels.data.prepare_page import PreparePage
from support.preparing import recipe_of
from support.ui import button, choose, click, layers, legend, settle, type_in

nan = np.nan
COLUMNS = {"a": [1, 10, 100, nan, 1000, 10], "b": [2.5, nan, 1.5, 4.5, 3.5, 9.5], "site": list("xxyyxy")}


@pytest.fixture
def page(session, show, tmp_path):
    session.open_recipe(recipe_of(tmp_path, COLUMNS, target="site"))
    settle(session)
    return show(PreparePage)


def counts(layer):
    return {round(place, 6): count for place, count in zip(layer.positions, layer.heights, strict=True) if count}


def test_the_map_marks_the_missing_cells(page):
    (heat,) = layers(page.map, Heat)
    assert np.argwhere(heat.values).tolist() == [[0, 3], [1, 1]]
    assert heat.describe(3) == "a\nRow 4\n100.0% missing"
    assert page.sentence.text().endswith("The methods get 6 rows and 2 features.")


def test_a_fill_and_a_transform_show_in_the_histogram(page):
    choose(page.missing, "Fill with the median")
    choose(page.transform, "Logarithm, base 10")
    settle(page.session)
    measured, filled = layers(page.after, Bars)
    assert (counts(measured), counts(filled)) == ({0: 1, 1: 2, 2: 1, 3: 1}, {1: 1})
    assert legend(page.after) == ["measured", "filled"]
    assert "median" in page.notice_bar.notices[0].text


def test_dropping_rows_can_be_undone(page):
    choose(page.missing, "Drop incomplete rows")
    settle(page.session)
    assert "get 4 of 6 rows" in page.sentence.text()
    page.session.history.undo()
    settle(page.session)
    assert page.missing.currentText() == "Fill with the mean"
    assert "get 6 rows" in page.sentence.text()


def test_the_map_stays_when_nothing_is_left_to_prepare(page):
    choose(page.missing, "Drop incomplete columns")
    settle(page.session)
    assert "2 columns with missing values left out" in page.after.message_text
    assert layers(page.map, Heat)


def test_filters_are_added_checked_and_removed(page):
    choose(page.filter_label, "y")
    click(page.add_filter)
    settle(page.session)
    assert "get 3 of 6 rows" in page.sentence.text()
    choose(page.filter_column, "b")
    choose(page.filter_test, ">")
    type_in(page.filter_value, "2,5")
    settle(page.session)
    assert page.filtering.isVisible() and "not a number" in page.filtering.text()
    click(button(page.filters, "Remove"))
    type_in(page.filter_value, "2")
    settle(page.session)
    assert "get 4 of 6 rows" in page.sentence.text()
    assert not page.filtering.isVisible()


def test_the_prepared_table_is_saved(page, answer_file_dialogs, tmp_path):
    type_in(page.most_variable, 1)
    answer_file_dialogs(tmp_path / "out.csv")
    click(page.save)
    settle(page.session)
    saved = pd.read_csv(tmp_path / "out.csv")
    assert list(saved) == ["row", "site", "a"]
    assert saved.a[3] == pytest.approx(1121 / 5)


def test_the_histograms_move_on_from_a_feature_that_is_left_out(page):
    choose(page.feature, "b")
    type_in(page.most_variable, 1)
    settle(page.session)
    assert layers(page.after, Bars)
    assert (page.feature.currentText(), page.after.figure.x.label) == ("a", "a")


def test_spectra_are_drawn_as_curves_and_no_gaps_need_no_map(session, show, tmp_path):
    shape = np.exp(-((np.arange(20) - 8.0) ** 2) / 9)
    rows = np.outer([1, 2.5, 4, 7], shape) + np.array([[0.1], [0.4], [0.2], [0.9]]) + 0.01 * np.eye(4, 20)
    session.open_recipe(recipe_of(tmp_path, {f"{900 + 2 * step} nm": rows[:, step] for step in range(20)}))
    settle(session)
    page = show(PreparePage)
    choose(page.normalisation, "SNV")
    settle(session)
    before, after = (layers(plot, Curve)[0].y.reshape(4, 21)[:, :20] for plot in (page.before, page.after))
    assert before == pytest.approx(rows)
    assert after == pytest.approx((rows - rows.mean(1, keepdims=True)) / rows.std(1, ddof=1, keepdims=True))
    assert page.after.figure.x.label == "Wavelength (nm)" and not page.map.isVisible()


def test_a_list_that_the_choices_cannot_show_is_named_and_can_be_removed(page, session):
    session.edit("Steps", {"preparation.steps": (parse_step("log"), parse_step("fill:method=median"))})
    settle(session)
    assert page.listed.isVisible()
    assert page.listed.text().endswith("log, fill.")
    assert not page.transform.isEnabled()
    click(page.clear)
    settle(session)
    assert session.recipe.preparation.steps == ()
    assert page.transform.isEnabled()
    assert not page.listed.isVisible()
