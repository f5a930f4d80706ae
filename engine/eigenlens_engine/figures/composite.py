"""A figure of several panels, as plain data that is ready to be drawn."""

from collections.abc import Sequence
from dataclasses import dataclass

from eigenlens_engine.core.figure import Drawing
from eigenlens_engine.settings.paper import Composition


@dataclass(frozen=True, eq=False)
class Shown:
    letter: str
    title: str
    wide: bool
    drawing: Drawing | None = None
    problem: str = ""  # why there is no drawing
    caption: str = ""
    own_settings: Sequence[str] = ()  # those that differ from the window's


@dataclass(frozen=True, eq=False)
class Composite:
    settings: Composition
    panels: Sequence[Shown]

    @property
    def title(self) -> str:
        return self.settings.name

    @property
    def caption(self) -> str:
        texts = (f"{f'({one.letter}) ' * (len(self.panels) > 1)}{one.caption}" for one in self.panels if one.caption)
        return self.settings.caption.strip() or " ".join(texts)

    @property
    def problem(self) -> str:
        return " ".join(f"Panel {one.letter} cannot be drawn. {one.problem}" for one in self.panels if one.problem)

    @property
    def rows(self) -> list[list[Shown]]:
        rows: list[list[Shown]] = []
        for panel in self.panels:
            if not rows or panel.wide or rows[-1][0].wide or len(rows[-1]) == self.settings.columns:
                rows.append([])
            rows[-1].append(panel)
        return rows


Printable = Drawing | Composite
