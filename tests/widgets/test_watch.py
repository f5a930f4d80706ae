"""What a page shows when it is seen again, or after other data was opened."""

from eigenlens_widgets.panels.pca.group_tests import GroupTestsPage
from eigenlens_widgets.panels.pca.space import PairsPage
from support.ui import open_data, settle


def test_a_message_does_not_give_way_to_the_older_plot_behind_it(session, show):
    open_data(session, "wine")
    page = show(GroupTestsPage)
    hint = page.closer.message_text
    session.edit("Test", {"pca_tests.test": None, "pca_tests.permutations": 19})
    settle(session)
    assert hint and page.closer.figure and not page.closer.message_text
    session.history.undo()
    settle(session)
    page.hide()
    page.show()
    session.edit("Something else", {"lda.folds": 3})
    settle(session)
    assert page.closer.message_text == hint


def test_sentences_that_hold_for_any_data_outlast_a_change_of_file(session, show):
    open_data(session, "wine")
    pages = [show(GroupTestsPage), show(PairsPage)]
    before = [page.sentence.text() for page in pages]
    open_data(session, "iris")
    assert all(before) and [page.sentence.text() for page in pages] == before
