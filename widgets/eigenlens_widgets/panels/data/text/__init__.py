"""The Data tab's pages for texts."""

from eigenlens_widgets.panels.data.text.page import TextsPage
from eigenlens_widgets.panels.data.text.words import WordsPage

PAGES = (TextsPage, WordsPage)
