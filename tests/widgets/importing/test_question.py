import re
from pathlib import Path

import numpy as np
import pytest

import eigenlens_engine
from eigenlens_engine.formats.reading import is_question
from eigenlens_engine.settings.source import Source
from eigenlens_engine.sources.loading import source_table
from eigenlens_engine.stages import Run
from eigenlens_widgets.controls.labels import CONTROLS, without_flags
from eigenlens_widgets.importing.dialog import ImportDialog
from eigenlens_widgets.importing.question import QuestionDialog
from support.ui import button, choose, click, settle

LEVELS = np.geomspace(1, 1e4, 40)[:, None] * np.random.default_rng(0).lognormal(0, 0.1, (40, 4))
CLOSE = ",k1,k2,k3,k4\n" + "".join(f"g{at},{','.join(map(str, row))}\n" for at, row in enumerate(LEVELS))


@pytest.mark.parametrize(("answer", "n_samples"), [("4 samples × 40 features", 4), ("40 samples × 4 features", 40)])
def test_one_click_takes_either_reading_and_ends_the_question(window, answer, n_samples):
    session = window.session
    session.open_source(Source(pasted=CLOSE))
    settle(session)
    dialog = window.findChild(QuestionDialog)
    assert [grid.model().rowCount() for grid in dialog.grids] == [40, 4]
    click(button(dialog, answer))
    settle(session)
    data = source_table(Run(session.recipe, session.cache))
    assert (data.n_samples, any(map(is_question, data.notices))) == (n_samples, False)


def test_a_long_table_can_be_pivoted_by_any_of_its_columns(session, show):
    rows = [f"p{row},v{at},{LEVELS[8 * at, 0] + row}\n" for row in range(8) for at in range(5)]
    dialog = show(ImportDialog(session, Source(pasted="who,analyte,value\n" + "".join(rows))))
    assert dialog.summary.text().startswith("8 samples, 5 features")
    choose(dialog.choices.fields["names_from"], "who")
    settle(session)
    assert dialog.summary.text().startswith("5 samples, 8 features")


def test_every_flag_that_a_reader_names_becomes_a_control_of_the_import_dialog(session, show):
    folder = Path(eigenlens_engine.__file__).parent / "formats"
    flags = {flag for file in folder.rglob("*.py") for flag in re.findall(r" --[a-z][a-z-]+", file.read_text("utf-8"))}
    flags.discard(" --to-tsv")  # another program's
    assert [flag for flag in flags if "--" in without_flags(f"Use{flag}.", False)] == []
    dialog = show(ImportDialog(session, Source(pasted=CLOSE)))
    shown = {widget.property("text") for widget in dialog.choices.findChildren(object)}
    assert {name for text in CONTROLS.values() for name in re.findall("“(.*)” in Import", text)} <= shown
