"""The plot widget: a canvas with its tools, in the window's theme and tied to the row selection."""

from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QFont, QFontInfo, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QToolButton, QWidget

from eigenlens_engine.core.figure import Figure
from eigenlens_widgets.controls.pane import Pane
from eigenlens_widgets.plots.canvas import Canvas
from eigenlens_widgets.plots.export_dialog import offer_to_save
from eigenlens_widgets.plots.pointer import Pointer, Tool
from eigenlens_widgets.plots.style import Style
from eigenlens_widgets.row_selection import RowSelection
from eigenlens_widgets.theme import current_theme, themed_icon

_TOOLS: dict[Tool, str] = {
    "pan": "Drag to move, scroll to zoom",
    "box": "Select with a box (Shift adds)",
    "lasso": "Select with a lasso (Shift adds)",
}


class Plot(Pane):
    clicked = Signal(object, int)  # the layer, and the position of the point, bar or cell in it
    guide_moved = Signal(float)  # all along the drag
    dragged = Signal(float, float)  # pixels across and down, in a rotatable figure

    def __init__(self, selection: RowSelection | None = None) -> None:
        canvas = Canvas()
        super().__init__(canvas)
        self.canvas, self._selection = canvas, selection
        self._highlight_is_old = False
        self._theme = current_theme()
        self.setProperty("role", "card")
        self.setContentsMargins(3, 3, 3, 3)
        self.setMinimumSize(130, 110)
        self._pointer = Pointer(canvas)
        self._pointer.clicked.connect(self.clicked)
        self._pointer.dragged.connect(self.dragged)
        canvas.guide_moved.connect(self.guide_moved)
        if selection is not None:
            self._pointer.rows_chosen.connect(selection.select)
            selection.changed.connect(self._highlight)

        self._tool_bar = QWidget(canvas)
        self._tool_row = QHBoxLayout(self._tool_bar)
        self._tool_row.setContentsMargins(0, 0, 0, 0)
        self._tool_row.setSpacing(0)
        self.tools: dict[str, QToolButton] = {}
        for tool, tip in _TOOLS.items():
            button = self._add_tool(tool, tip)
            button.setCheckable(True)
            button.setAutoExclusive(True)
            button.clicked.connect(partial(self._use, tool))
        self.tools["pan"].setChecked(True)
        self._add_tool("fit", "Show everything (double-click, or Home)").clicked.connect(canvas.show_all)
        self._add_tool("save", "Copy or save this plot…").clicked.connect(self._save)

    @property
    def figure(self) -> Figure | None:
        return self.canvas.figure

    def draw(self, figure: Figure) -> None:
        font = QFont(self.font())
        font.setPixelSize(QFontInfo(font).pixelSize())
        self.show_content()
        self.canvas.setAccessibleName(figure.title)
        is_linked = self._selection is not None and any(
            getattr(layer, "row_ids", None) is not None for layer in figure.layers
        )
        for tool in _TOOLS:
            self.tools[tool].setVisible(is_linked)
        self._place_tools()
        self.canvas.draw(figure, Style(current_theme(), font))
        self._highlight()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._place_tools()

    def showEvent(self, event: QShowEvent) -> None:
        if self._highlight_is_old:
            self._highlight()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        # Each new parent brings a style change too.
        if event.type() == QEvent.Type.StyleChange and self._theme is not current_theme():
            self._theme = current_theme()
            for name, button in self.tools.items():
                button.setIcon(themed_icon(name))
            if self.figure and self.canvas.plot_style:
                self.canvas.draw(self.figure, Style(current_theme(), self.canvas.plot_style.font))
                self._highlight()

    def _add_tool(self, name: str, tip: str) -> QToolButton:
        button = self.tools[name] = QToolButton()
        button.setToolTip(tip)
        button.setAccessibleName(tip)
        button.setIconSize(QSize(15, 15))
        button.setIcon(themed_icon(name))
        button.setProperty("role", "tool")
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._tool_row.addWidget(button)
        return button

    def _place_tools(self) -> None:
        self._tool_row.invalidate()
        self._tool_bar.resize(self._tool_row.sizeHint())
        self._tool_bar.move(self.contentsRect().width() - self._tool_bar.width() - 2, 2)
        self.canvas.corner = self._tool_bar.width()

    def _use(self, tool: Tool) -> None:
        self._pointer.tool = tool
        self.canvas.viewport().setCursor(Qt.CursorShape.ArrowCursor if tool == "pan" else Qt.CursorShape.CrossCursor)

    def _highlight(self) -> None:
        self._highlight_is_old = not self.isVisible()
        if self._selection is not None and self.isVisible():
            mask = self._selection.mask
            self.canvas.highlight({layer: mask(np.asarray(layer.row_ids)) for layer in self._pointer.linked_layers})

    def _save(self) -> None:
        offer_to_save(self.canvas)
