"""What the Data tab shows while nothing is open."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFrame, QGridLayout, QHBoxLayout, QLabel, QPushButton, QVBoxLayout, QWidget

from eigenlens.window.opening import Opening, recent_paths
from eigenlens_engine.settings.camera import SIMULATED_SHOWERS
from eigenlens_engine.settings.faces import SYNTHETIC_FACES
from eigenlens_engine.settings.source import Source
from eigenlens_engine.settings.texts import MADE_UP_TEXTS
from eigenlens_resources import resource_path
from eigenlens_widgets.controls.labels import plain_label, push_button
from eigenlens_widgets.session import Session

_SAMPLES = {
    "wine": "13 chemical measurements of wines from three cultivars",
    "iris": "4 measurements of flowers from three species",
    "breast cancer": "30 features of cell nuclei, benign or malignant",
    "digits": "Handwritten digits of 8 × 8 pixels",
}
_MADE_UP = {
    "Drawn faces": Source("images", sample=SYNTHETIC_FACES),
    "Made-up texts": Source("texts", sample=MADE_UP_TEXTS),
    "Simulated showers": Source("camera", sample=SIMULATED_SHOWERS),
}
_MOST_RECENT = 3
_WIDEST_NAME = 190
_CENTRE = Qt.AlignmentFlag.AlignCenter


class StartPage(QWidget):
    def __init__(self, session: Session, opening: Opening) -> None:
        super().__init__()
        logo = QLabel()
        logo.setPixmap(QIcon(str(resource_path("icons", "eigenlens.svg"))).pixmap(72, 72))
        buttons = QHBoxLayout()
        buttons.setAlignment(_CENTRE)
        buttons.addWidget(push_button("Open a file…", session.file_requested.emit, role="primary"))
        buttons.addWidget(push_button("Open a folder…", opening.choose_folder))
        inside = QVBoxLayout(drop := QFrame())
        drop.setProperty("role", "drop")
        inside.setContentsMargins(40, 30, 40, 34)
        inside.setSpacing(12)
        hint = (
            "A table with one row for each sample: CSV, TSV, Excel, Parquet and others.\n"
            "Or a folder or zip of spectra, counts, images or texts, with a subfolder for each class."
        )
        for label in (logo, plain_label("Drop your data here", role="title"), plain_label(hint, role="muted")):
            label.setAlignment(_CENTRE)
            inside.addWidget(label)
        inside.addLayout(buttons)
        inside.addLayout(self._recent_row(opening))

        self.samples: dict[str, QPushButton] = {}
        grid = QGridLayout()
        grid.setHorizontalSpacing(14)
        for place, (name, about) in enumerate(_SAMPLES.items()):
            self.samples[name] = push_button(
                name.capitalize(), partial(session.open_source, Source(sample=name)), about
            )
            grid.addWidget(self.samples[name], 0, place)
            grid.addWidget(note := plain_label(about, role="muted"), 1, place)
            note.setAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)
            grid.setColumnStretch(place, 1)

        made_up = QHBoxLayout()
        made_up.setSpacing(14)
        for name, source in _MADE_UP.items():
            self.samples[source.sample] = push_button(name, partial(session.open_source, source))
            made_up.addWidget(self.samples[source.sample])

        column = QVBoxLayout(middle := QWidget())
        middle.setMaximumWidth(780)
        column.setSpacing(12)
        column.addStretch(2)
        column.addWidget(drop)
        column.addWidget(plain_label("Or try a table that comes with scikit-learn", role="heading"))
        column.addLayout(grid)
        column.addWidget(plain_label("Or data that Eigenlens makes up", role="heading"))
        column.addLayout(made_up)
        column.addStretch(3)
        QHBoxLayout(self).addWidget(middle)

    def _recent_row(self, opening: Opening) -> QHBoxLayout:
        row = QHBoxLayout()
        row.setAlignment(_CENTRE)
        for path in map(Path, recent_paths()[:_MOST_RECENT]):
            if not row.count():
                row.addWidget(plain_label("Recent:", role="muted", wrap=False))
            name = self.fontMetrics().elidedText(path.name, Qt.TextElideMode.ElideMiddle, _WIDEST_NAME)
            row.addWidget(push_button(name, partial(opening.open_paths, [path]), str(path), "link"))
        return row
