"""Two readings of one file that are about as likely, side by side. A click takes one."""

from functools import partial

from PySide6.QtWidgets import QDialog, QHBoxLayout, QVBoxLayout, QWidget

from eigenlens_engine.core.notices import Fix, Notice, counted
from eigenlens_engine.core.progress import Progress
from eigenlens_engine.formats.reading import choices_in, is_question, option_fix
from eigenlens_engine.settings.source import Source
from eigenlens_engine.sources.loading import source_table
from eigenlens_engine.sources.tables.preview import Preview, both_readings
from eigenlens_engine.stages import Run
from eigenlens_widgets.controls.labels import plain_label, push_button, without_flags
from eigenlens_widgets.importing.grids import Grid
from eigenlens_widgets.session import Session


def ask_if_unsure(session: Session, parent: QWidget) -> None:
    """About the data that has just been opened. Unanswered, the question stays in each page's headline."""
    recipe = session.recipe

    def look(progress: Progress) -> tuple[Notice, tuple[Preview, Preview]] | None:
        question = next(filter(is_question, source_table(Run(recipe, session.cache, progress)).notices), None)
        if question is None or question.fix is None or recipe.source is None:
            return None
        return question, both_readings(recipe.source, choices_in(question.fix), progress)

    def show(found: tuple[Notice, tuple[Preview, Preview]] | None) -> None:
        if found and recipe.source and session.recipe.source == recipe.source:
            dialog = QuestionDialog(session, recipe.source, *found, parent)
            dialog.finished.connect(dialog.deleteLater)
            dialog.open()

    if recipe.source and recipe.source.kind == "table" and not recipe.source.sample:
        session.runner.submit(ask_if_unsure, look, show, lambda _: None)


class QuestionDialog(QDialog):
    def __init__(
        self, session: Session, source: Source, question: Notice, previews: tuple[Preview, Preview], parent: QWidget
    ) -> None:
        super().__init__(parent)
        assert question.fix
        self._session = session
        found = previews[0].reading.found
        kept = option_fix("Keep this reading", **{name: getattr(found, name) for name in choices_in(question.fix)})
        self.grids = [Grid("The table as it was read"), Grid("The table read the other way")]
        self.buttons = []
        sides = QHBoxLayout()
        sides.setSpacing(16)
        for preview, fix, grid in zip(previews, (kept, question.fix), self.grids, strict=True):
            grid.show_data(preview.data)
            button = push_button(_size(preview), partial(self._take, fix), fix.label, "primary")
            button.setAutoDefault(False)
            button.setEnabled(not preview.problem)
            self.buttons.append(button)
            side = QVBoxLayout()
            side.addWidget(plain_label("As it was read" if fix is kept else fix.label, "heading"))
            side.addWidget(grid, 1)
            if preview.problem:
                side.addWidget(plain_label(without_flags(preview.problem, False), "muted"))
            side.addWidget(button)
            sides.addLayout(side, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(16, 12, 16, 14)
        layout.addWidget(plain_label("Which is your table? Each row should be one sample.", "sentence"))
        layout.addWidget(plain_label(without_flags(question.text, True), "muted"))
        layout.addLayout(sides, 1)
        self.setWindowTitle(f"Two ways to read {source.title}")
        self.resize(1060, 480)

    def _take(self, fix: Fix) -> None:
        self._session.apply(fix)
        self.accept()


def _size(preview: Preview) -> str:
    if preview.data is None:
        return "Cannot be read this way"
    size = f"{counted(preview.data.n_samples, 'sample')} × {counted(len(preview.data.features), 'feature')}"
    return f"{size} in the file's first part" if preview.reading.is_partial else size
