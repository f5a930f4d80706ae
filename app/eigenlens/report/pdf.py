"""A report on A4 pages, with real text and vector figures. It belongs on the application's thread."""

from collections.abc import Generator, Sequence

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QFont,
    QGuiApplication,
    QPageSize,
    QPainter,
    QPalette,
    QPdfWriter,
    QTextDocument,
)

from eigenlens.report.markup import SHEET, Block
from eigenlens_resources import resource_path
from eigenlens_widgets.plots.export import MM_AN_INCH, paint_figure
from eigenlens_widgets.theme import LIGHT

_DPI = 96  # pages are laid out in CSS pixels
_MM = _DPI / MM_AN_INCH
_TEXT = QRectF(22 * _MM, 20 * _MM, 166 * _MM, 255 * _MM)
_FONT_PIXELS, _FOOT_PIXELS = 12, 10
_GAP, _HEADING_GAP = 9, 12


def pdf_steps(title: str, blocks: Sequence[Block]) -> Generator[None, None, bytes]:
    """One block a step, so that the window can breathe between them."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF())
    writer.setResolution(SHEET.dpi)
    writer.setTitle(title)
    writer.setCreator("Eigenlens")
    style = resource_path("report", "style.css").read_text(encoding="utf-8")
    with QPainter(writer) as painter:
        pages = _Pages(writer, painter, title)
        for place, block in enumerate(blocks):
            text = _document(block.html, style)
            height = text.size().height()
            if block.heading:
                # It stays with what it heads.
                pages.make_room(_HEADING_GAP + height + _GAP + _height(blocks[place + 1], style), _HEADING_GAP)
            elif not blocks[place - 1].heading:
                pages.make_room(height + _figure_size(block).height())
            if block.figure:
                paint_figure(
                    painter, pages.figure_place(_figure_size(block)), block.figure, SHEET.suiting(block.figure)
                )
            pages.write(text)
            yield
    return bytes(buffer.data().data())


def _height(block: Block, style: str) -> float:
    return _document(block.html, style).size().height() + _figure_size(block).height()


def _figure_size(block: Block) -> QSizeF:
    return QSizeF(SHEET.width_mm, SHEET.suiting(block.figure).height_mm if block.figure else 0) * _MM


def _font(pixels: int) -> QFont:
    font = QFont(QGuiApplication.font())
    font.setPixelSize(pixels)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setFeature(QFont.Tag("liga"), 0)  # a ligature would be copied into a paper as one odd letter
    return font


def _document(html: str, style: str) -> QTextDocument:
    document = QTextDocument()
    document.setDefaultFont(_font(_FONT_PIXELS))
    document.setDefaultStyleSheet(style)
    document.setDocumentMargin(0)
    document.setUseDesignMetrics(True)
    document.setHtml(str(html))
    document.setTextWidth(_TEXT.width())
    return document


class _Pages:
    def __init__(self, writer: QPdfWriter, painter: QPainter, title: str) -> None:
        self._writer, self._painter, self._title = writer, painter, title
        self._number, self._used = 0, 0.0
        painter.scale(SHEET.dpi / _DPI, SHEET.dpi / _DPI)
        self._turn()

    def make_room(self, height: float, gap: float = 0) -> None:
        if self._used and self._used + height > _TEXT.height():
            self._turn()
        elif self._used:
            self._used += gap

    def figure_place(self, size: QSizeF) -> QRectF:
        place = QRectF(_TEXT.center().x() - size.width() / 2, _TEXT.top() + self._used, *size.toTuple())
        self._used += size.height()
        return place

    def write(self, text: QTextDocument) -> None:
        """Text that is longer than the rest of the page runs on over further ones."""
        room = _TEXT.height() - self._used
        if text.size().height() > room:
            text.setPageSize(QSizeF(_TEXT.width(), room))
        context = QAbstractTextDocumentLayout.PaintContext()
        context.palette.setColor(QPalette.ColorRole.Text, LIGHT.colour("ink"))
        height = text.size().height() / text.pageCount()
        for page in range(text.pageCount()):
            if page:
                self._turn()
            context.clip = part = QRectF(0, page * height, text.size().width() + 1, height)
            self._painter.save()
            self._painter.translate(_TEXT.left(), _TEXT.top() + self._used)
            self._painter.translate(0, -part.top())
            self._painter.setClipRect(part)
            text.documentLayout().draw(self._painter, context)
            self._painter.restore()
        self._used += text.documentLayout().frameBoundingRect(text.rootFrame()).height() + _GAP

    def _turn(self) -> None:
        if self._number:
            self._writer.newPage()
        self._number, self._used = self._number + 1, 0
        painter, foot = self._painter, QRectF(_TEXT.left(), _TEXT.bottom() + 6 * _MM, _TEXT.width(), 6 * _MM)
        painter.setFont(_font(_FOOT_PIXELS))
        painter.setPen(LIGHT.colour("muted"))
        title = painter.fontMetrics().elidedText(self._title, Qt.TextElideMode.ElideMiddle, int(foot.width() * 0.8))
        painter.drawText(foot, Qt.AlignmentFlag.AlignLeft, title)
        painter.drawText(foot, Qt.AlignmentFlag.AlignRight, str(self._number))
