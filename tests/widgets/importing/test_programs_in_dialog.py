"""The choices that other programs' files offer."""

import numpy as np
from scipy.io import savemat

from eigenlens_engine.settings.source import Source
from eigenlens_widgets.importing.dialog import ImportDialog
from support.ui import choose, settle


def last_cell(dialog):
    model = dialog.data_grid.model()
    return model.index(model.rowCount() - 1, model.columnCount() - 1).data()


def test_another_intensity_is_chosen(session, show):
    text = "Protein IDs\tIntensity a\tIntensity b\tLFQ intensity a\tLFQ intensity b\nP1\t1\t2\t3\t4\nP2\t5\t6\t7\t8\n"
    dialog = show(ImportDialog(session, Source(pasted=text)))
    field = dialog.choices.fields["intensity"]
    assert (field.isVisible(), field.currentText(), last_cell(dialog)) == (True, "LFQ intensity (detected)", "8")
    choose(field, "Intensity")
    settle(session)
    assert (last_cell(dialog), dialog.source.options.intensity) == ("6", "Intensity")


def test_another_table_of_a_workspace_is_chosen(session, show, tmp_path):
    savemat(path := tmp_path / "t.mat", {"large": np.full((5, 3), 1.5), "small": np.full((2, 2), 2.5)})
    dialog = show(ImportDialog(session, Source(paths=(str(path),))))
    assert last_cell(dialog) == "1.5"
    choose(dialog.choices.fields["sheet"], "small")
    settle(session)
    assert last_cell(dialog) == "2.5"
