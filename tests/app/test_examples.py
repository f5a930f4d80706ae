import re

from PySide6.QtWidgets import QLabel

from eigenlens_widgets.controls.fields import Choice
from eigenlens_widgets.controls.result_view import ResultView
from eigenlens_widgets.plots.plot import Plot
from support.ui import button, choose, click, open_data, settle

# What each page must say, from closed forms, scikit-learn and the way that the data was made.
HEADLINES = {
    "Fisher's line": r"87\.2% of the rows it was fitted to",
    "Empty space": r"fill 65% of 100 cells \(expected: 63\.4%\).*100% of 10 bins",
    "Data budget": r"shrink 10-fold",
    "Two rings": r"^8\d% of the variance of “r”.*against 0%",
    "Texts": r"^240 documents in 3 classes",
    "Camera events": r"in 3 telescopes, shrinks \d{3}-fold",
    "PCA by hand": r"1\.279.*0\.8288",
    "3D to 2D": r"PC1 \(68\.0%\).*PC2 \(17\.9%\)",
    "Units of a component": r"PC1 = 0\.9\d+/GeV · E − 0\.2\d+/s · t",
    "Eigenfaces": r"From 40 numbers instead of 7,680 pixels, the error is [1-5]\.\d%",
    "Correlation with the target": r"x2 \(Pearson r = 0\.957\).*r = 0\.30.*r = 0\.06.*r = −0\.01",
    "A redundant feature": r"leaves 2 of 3.*r = 0\.95",
    "mRMR": r"x36, x20, x11, x40, x6",
    "Greedy search misses the optimum": r"(reading, blank|blank, reading).*miss",
    "More features than samples, and the leak": r"accuracy of 0\.[45]\d .*not clearly better.*leaky 0\.[89]\d",
    "Simulation mismatch": r"2 of 6 features disagree.*width, timing.*and 0\.(49|50|51) without",
}


def go_on(title, page):
    """What the example's text asks for before its point shows."""
    if title == "Greedy search misses the optimum":
        click(button(page, "Start the search"))
    elif title == "PCA by hand":
        for _ in range(3):
            click(button(page, "Next step"))
    elif title == "3D to 2D":
        choose(page.form.findChildren(Choice)[0], "Components")


def shown_text(page):
    figures = [plot.figure for plot in page.findChildren(Plot) if plot.isVisible() and not plot.message_text]
    assert figures
    labels = [label.text() for label in page.findChildren(QLabel) if label.isVisible()]
    titles = [text for figure in figures for text in (figure.title, figure.x.label, figure.y.label)]
    tables = [
        view.result.index(row, column).data() or ""
        for view in page.findChildren(ResultView)
        for row in range(min(view.result.rowCount(), 8))
        for column in range(view.result.columnCount())
    ]
    return " | ".join([page.sentence.text(), *labels, *titles, *tables]).replace("\N{NO-BREAK SPACE}", " ")


def test_every_example_opens_its_page_and_shows_its_headline_figure(window, subtests):
    window.examples_menu.aboutToShow.emit()
    actions = [action for action in window.examples_menu.actions() if not action.isSeparator()]
    assert [action.text() for action in actions] == list(HEADLINES)
    for action in actions:
        with subtests.test(action.text()):
            action.trigger()
            settle(window.session)
            assert window.guide.isVisible() and action.text() in window.guide.title.text()
            go_on(action.text(), page := window.tabs.current.page)
            settle(window.session)
            assert re.search(HEADLINES[action.text()], shown_text(page), re.DOTALL), shown_text(page)


def test_next_goes_on_and_other_data_ends_the_example(window):
    window.examples_menu.aboutToShow.emit()
    window.examples_menu.actions()[1].trigger()
    settle(window.session)
    click(window.guide.next)
    settle(window.session)
    assert window.tabs.current.page.title == "Empty space"
    open_data(window.session, "iris")
    assert not window.guide.isVisible()
