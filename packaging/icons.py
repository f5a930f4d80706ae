"""The application's icon, in the formats that installers want."""

from pathlib import Path

from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from eigenlens_resources import resource_path

DRAWING = resource_path("icons", "eigenlens.svg")


def save_icon(path: Path, side: int = 1024) -> Path:
    """As PNG, ICO or ICNS, by the suffix."""
    image = QImage(side, side, QImage.Format.Format_RGBA8888)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(DRAWING)).render(painter)
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.frombytes("RGBA", (side, side), bytes(image.constBits())).save(path)
    return path
