"""A plot as a picture file: the same figure and zoom as on screen, on white."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from eigenlens_engine.errors import WriteError
from eigenlens_engine.export.files import file_stem, replacing
from eigenlens_widgets.controls.file_dialogs import ask_save_path
from eigenlens_widgets.plots.canvas import Canvas
from eigenlens_widgets.theme import LIGHT

_SCALE = 3


def offer_to_save(canvas: Canvas) -> None:
    name = f"{file_stem(canvas.figure.title if canvas.figure else '')}.png"
    if path := ask_save_path(canvas, "Save plot", name, "PNG picture (*.png)"):
        save_png(canvas, path)


def save_png(canvas: Canvas, path: Path) -> None:
    if canvas.figure is None or canvas.plot_style is None:
        return
    copy = Canvas()
    copy.resize(canvas.size())
    copy.draw(canvas.figure, replace(canvas.plot_style, theme=LIGHT))
    if canvas.is_zoomed:
        copy.view.setRange(canvas.view.viewRect(), padding=0)
    image = QImage(canvas.size() * _SCALE, QImage.Format.Format_RGB32)
    image.fill("white")
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for item in copy.scene().items():
            if hasattr(item, "setExportMode"):
                item.setExportMode(True, {"antialias": True, "resolutionScale": _SCALE, "painter": painter})
        copy.scene().render(painter, QRectF(image.rect()), QRectF(canvas.rect()))
    copy.deleteLater()
    with replacing(path) as draft:
        if not image.save(str(draft)):
            raise WriteError(f"Could not write {path}. Choose another place.")
