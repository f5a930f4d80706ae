"""Asks which sections the report is to have."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QListWidget, QListWidgetItem, QVBoxLayout, QWidget

from eigenlens_engine.stages import Run
from eigenlens_widgets.controls.labels import plain_label
from eigenlens_widgets.session import Session

_ABOUT = (
    "The report and the exported tables have the sections that are ticked. Further ones join this list once you have "
    "opened their page or pressed their button."
)
_Buttons = QDialogButtonBox.StandardButton


def ask_for_sections(session: Session, window: QWidget) -> None:
    def offered(run: Run) -> dict[str, bool]:
        from eigenlens_engine.export.gathering import ALWAYS, section_titles

        return {title: title not in ALWAYS for title in section_titles(run)}

    session.perform(offered, lambda titles: SectionsDialog(session, window, titles).open())


class SectionsDialog(QDialog):
    def __init__(self, session: Session, window: QWidget, is_optional: dict[str, bool]) -> None:
        super().__init__(window)
        self.setWindowTitle("Sections of the report")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.sections = QListWidget()
        self.sections.setAccessibleName("Sections")
        for title, may_go in is_optional.items():
            item = QListWidgetItem(title, self.sections)
            is_out = may_go and title in session.recipe.paper.left_out
            item.setCheckState(Qt.CheckState.Unchecked if is_out else Qt.CheckState.Checked)
            if not may_go:
                item.setFlags(Qt.ItemFlag.NoItemFlags)
                item.setToolTip("No result can be judged without it.")
        buttons = QDialogButtonBox(_Buttons.Ok | _Buttons.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.accepted.connect(partial(self._keep, session))
        layout = QVBoxLayout(self)
        for widget in (plain_label(_ABOUT, role="muted"), self.sections, buttons):
            layout.addWidget(widget)
        self.resize(400, 480)

    def _keep(self, session: Session) -> None:
        items = map(self.sections.item, range(self.sections.count()))
        is_out = dict.fromkeys(session.recipe.paper.left_out, True)
        is_out |= {item.text(): item.checkState() == Qt.CheckState.Unchecked for item in items}
        session.edit("Choose the report's sections", {"paper.left_out": tuple(filter(is_out.get, is_out))})
