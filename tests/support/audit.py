"""What must hold on any page, whatever the data and the settings."""

import re
from dataclasses import fields

from PySide6.QtGui import Qt
from PySide6.QtWidgets import QLabel, QWidget

from eigenlens_widgets.controls.pane import Message
from eigenlens_widgets.controls.result_view import ResultView
from eigenlens_widgets.plots.plot import Plot
from eigenlens_widgets.watch import Watch
from support.ui import settle

NOT_A_NUMBER = re.compile(r"(?<![\w“])(nan|inf)(?![\w”])|\d{30}|(,\d{3}){10}")
_UNFINISHED = re.compile("through a fault|^Working…$")


def visible(parent, kind):
    return [child for child in parent.findChildren(kind) if child.isVisible()]


def every_page(window, only_tab="", skipping=()):
    """Show each page in turn, with its results. `skipping` names tabs."""
    for title, tab in window.tabs.by_title.items():
        for page in tab.page_titles if only_tab in ("", title) and title not in skipping else ():
            window.tabs.show_page(title, page)
            settle(window.session)
            yield f"{title} / {page}", tab.page


def offered_buttons(page):
    """Those that stand in place of a result, to start slow work or mend a refusal; not those that open other data."""
    buttons = (button for message in visible(page, Message) for button in message.buttons)
    return [button for button in buttons if not button.text().startswith("Try ") and not button.text().endswith("…")]


def texts_on(page):
    yield from (label.text() for label in visible(page, QLabel))
    yield from (notice.text for notice in page.notice_bar.notices)
    for plot in visible(page, Plot):
        if (figure := plot.figure) and not plot.message_text:
            yield from (figure.title, figure.x.label, figure.y.label)
            for layer in figure.layers:
                yield from (text for field in fields(layer) if isinstance(text := getattr(layer, field.name), str))
    for view in visible(page, ResultView):
        model = view.model()
        for row in range(min(model.rowCount(), 5)):
            yield from (model.index(row, column).data() or "" for column in range(min(model.columnCount(), 10)))


def faults_on(page):
    """Texts that no user should see, and results that are out of date. The page must have settled."""
    faults = [text for text in texts_on(page) if NOT_A_NUMBER.search(text) or _UNFINISHED.search(text)]
    faults += ["a plot is empty" for plot in visible(page, Plot) if not (plot.figure or plot.message_text)]
    return faults + [f"stale: {watch._compute}" for watch in page.findChildren(Watch) if _is_stale(watch, page)]


def markup_on(page, name):
    """The places where Qt would take this name for HTML."""
    labels = [label.text() for label in visible(page, QLabel) if label.textFormat() != Qt.TextFormat.PlainText]
    tips = [widget.toolTip() for widget in visible(page, QWidget)]
    return [text for text in [*labels, *tips] if name in text and Qt.mightBeRichText(text)]


def _is_stale(watch, page):
    outcome = watch._outcome
    if outcome is None:
        return bool(watch._pane and watch._pane.isVisible() and not watch._pane.message_text)
    return watch.parent().isVisible() and not outcome.holds_for(page.session.recipe)
