"""The dialog that takes a plot away: its wording, size and format, with a preview."""

from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings, QSize, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QPixmap
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDoubleSpinBox,
    QFormLayout,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QVBoxLayout,
    QWidget,
)

from eigenlens_engine.core.errors import EigenlensError
from eigenlens_engine.core.figure import Figure
from eigenlens_engine.core.files import file_stem, replacing
from eigenlens_engine.core.progress import Progress
from eigenlens_engine.core.tiles import Tiles
from eigenlens_widgets.controls.file_dialogs import ask_save_path
from eigenlens_widgets.controls.labels import plain_label, push_button
from eigenlens_widgets.controls.messages import show_error
from eigenlens_widgets.plots.canvas import Canvas
from eigenlens_widgets.plots.export import (
    MM_AN_INCH,
    Drawing,
    FileKind,
    Focus,
    Sheet,
    figure_bytes,
    figure_image,
    png_bytes,
)
from eigenlens_widgets.runner import Runner

_MOST_TILES = 60
_PREVIEW = QSize(600, 450)
_PREVIEW_DELAY_MS = 80
_KIND_NAMES: dict[FileKind, str] = {"png": "PNG picture", "svg": "SVG drawing", "pdf": "PDF document"}
# For each field of a sheet: its label, range, unit and tooltip.
_NUMBERS = {
    "width_mm": ("Width", 30, 1000, " mm", "A journal's column is about 85 mm wide, and its page about 175 mm."),
    "height_mm": ("Height", 30, 1000, " mm", "The height in print."),
    "font_points": ("Font size", 4, 48, " pt", "The size of the text in print. Lines and markers grow with it."),
    "dpi": ("Resolution", 50, 2400, " DPI", "Of a PNG, and of heat maps and dense clouds of points in an SVG or PDF."),
}


def offer_to_save(canvas: Canvas) -> None:
    if canvas.figure is not None:
        focus = Focus(canvas.view.viewRect() if canvas.is_zoomed else None, canvas.selected)
        ExportDialog(canvas, canvas.figure, focus, canvas.wording).open()


def offer_to_save_tiles(parent: QWidget, tiles: Tiles, first_in_view: int) -> None:
    """Of very many, a sheetful from the first in view onwards."""
    if len(tiles) > _MOST_TILES:
        part, image = slice(first_in_view, min(first_in_view + _MOST_TILES, len(tiles))), tiles.image
        tiles = replace(
            tiles,
            title=f"{tiles.title} ({part.start + 1:,} to {part.stop:,} of {len(tiles):,})",
            image=lambda position: image(first_in_view + position),
            captions=tiles.captions[part],
            details=tiles.details[part],
            marks=tiles.marks[part],
        )
    ExportDialog(parent, tiles, Focus(), {}).open()


class ExportDialog(QDialog):
    def __init__(self, parent: QWidget, figure: Drawing, focus: Focus, wording: dict[tuple[str, str], str]) -> None:
        super().__init__(parent.window())
        self.setWindowTitle("Export figure")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._figure, self._focus, self._wording = figure, focus, wording
        self.runner = Runner(self)
        self.finished.connect(self.runner.close)
        self._timer = QTimer(self, singleShot=True, interval=_PREVIEW_DELAY_MS)
        self._timer.timeout.connect(self._show_preview)
        form = QFormLayout()
        self._originals = {"Title": figure.title}
        if isinstance(figure, Figure) and figure.framed:
            self._originals |= {"X axis": figure.x.label, "Y axis": figure.y.label}
        self.texts = {name: self._text_field(form, name, text) for name, text in self._originals.items()}
        self.numbers = {
            name: self._number_field(form, name, value) for name, value in asdict(Sheet().suiting(figure)).items()
        }
        self.kind = QComboBox()
        self.kind.setToolTip("SVG and PDF stay sharp at any size, and their text can be edited.")
        for kind, name in _KIND_NAMES.items():
            self.kind.addItem(name, kind)
        self.kind.setCurrentIndex(max(self.kind.findData(QSettings().value("figure/kind")), 0))
        form.addRow("Format", self.kind)
        self.remark = plain_label("", role="muted")
        self.preview = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self.preview.setAccessibleName("Preview")
        self.preview.setFixedSize(_PREVIEW)

        buttons = QHBoxLayout()
        buttons.addWidget(push_button("Copy", self._copy, "Put the figure on the clipboard, as a picture."))
        buttons.addStretch()
        buttons.addWidget(push_button("Close", self.reject))
        buttons.addWidget(save := push_button("Save…", self._save, role="primary"))
        side = QVBoxLayout()
        side.addLayout(form)
        side.addWidget(self.remark)
        side.addStretch()
        side.addLayout(buttons)
        layout = QHBoxLayout(self)
        layout.setSpacing(16)
        layout.addLayout(side)
        layout.addWidget(self.preview)
        save.setDefault(True)
        self.finished.connect(self._remember)
        self._timer.start(0)

    @property
    def sheet(self) -> Sheet:
        values = {name: field.value() for name, field in self.numbers.items()}
        return Sheet(dpi=round(values.pop("dpi")), **values)

    @property
    def figure(self) -> Drawing:
        figure, texts = self._figure, {name: field.text() for name, field in self.texts.items()}
        if isinstance(figure, Tiles):
            return replace(figure, title=texts["Title"])
        x, y = replace(figure.x, label=texts.get("X axis", "")), replace(figure.y, label=texts.get("Y axis", ""))
        return replace(figure, title=texts["Title"], x=x, y=y)

    def _text_field(self, form: QFormLayout, name: str, original: str) -> QLineEdit:
        # Kept by the text that it replaces, so that a reworded "PC1 (44%)" never lands on another component.
        field = QLineEdit(self._wording.get((name, original), original))
        field.setMinimumWidth(240)
        field.setCursorPosition(0)
        field.setToolTip("Shown as you type it. Leave it empty for none.")
        field.textChanged.connect(self._schedule_preview)
        form.addRow(name, field)
        return field

    def _number_field(self, form: QFormLayout, name: str, default: float) -> QDoubleSpinBox:
        label, least, most, unit, tip = _NUMBERS[name]
        field = QDoubleSpinBox(minimum=least, maximum=most, suffix=unit, decimals=int(name != "dpi"))
        field.setToolTip(tip)
        field.setValue(QSettings().value(f"figure/{name}", float(default), type=float))  # type: ignore[arg-type]
        field.valueChanged.connect(self._schedule_preview)
        form.addRow(label, field)
        return field

    def _schedule_preview(self) -> None:
        self._timer.start(_PREVIEW_DELAY_MS)

    def _show_preview(self) -> None:
        sheet, ratio = self.sheet, self.devicePixelRatioF()
        dpi = MM_AN_INCH * ratio * min(_PREVIEW.width() / sheet.width_mm, _PREVIEW.height() / sheet.height_mm)
        picture = QPixmap.fromImage(figure_image(self.figure, replace(sheet, dpi=int(dpi)), self._focus))
        picture.setDevicePixelRatio(ratio)
        self.preview.setPixmap(picture)
        self.remark.setText(f"{sheet.pixels.width():,} × {sheet.pixels.height():,} pixels as a picture.")

    def _copy(self) -> None:
        try:
            QGuiApplication.clipboard().setImage(figure_image(self.figure, self.sheet, self._focus))
        except EigenlensError as error:
            show_error(self, error)
        else:
            self.accept()

    def _save(self) -> None:
        kind = self.kind.currentData()
        name = f"{file_stem(self.figure.title or self._figure.title)}.{kind}"
        if path := ask_save_path(self, "Save figure", name, f"{_KIND_NAMES[kind]} (*.{kind})"):
            # A suffix that the user typed outweighs the format that was chosen.
            self._write(path, next((other for other in _KIND_NAMES if path.suffix.lower() == f".{other}"), kind))

    def _write(self, path: Path, kind: FileKind) -> None:
        """Painting must stay on this thread, but compressing and writing need not."""
        figure, sheet, focus = self.figure, self.sheet, self._focus
        try:
            drawn = figure_image(figure, sheet, focus) if kind == "png" else figure_bytes(figure, kind, sheet, focus)
        except EigenlensError as error:
            show_error(self, error)
            return

        def write(_: Progress) -> None:
            with replacing(path) as draft:
                draft.write_bytes(drawn if isinstance(drawn, bytes) else png_bytes(drawn))

        self.runner.submit(path, write, lambda _: self.accept(), partial(show_error, self))

    def _remember(self) -> None:
        for name, field in self.texts.items():
            self._wording[name, self._originals[name]] = field.text()
        for name, value in {**asdict(self.sheet), "kind": self.kind.currentData()}.items():
            QSettings().setValue(f"figure/{name}", value)
