"""Deals a report's blocks out over pages, so that each is well filled and no heading is parted from what it heads."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from eigenlens.report.markup import Block

_GAP, _HEADING_GAP = 9, 12
_SPARE = 0.2  # of a page: so much is left empty sooner than text or a table is cut
_TOO_EMPTY = 0.4  # of a page: sooner than that is left empty, the next section starts before a figure that waits

Span = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Item:
    block: Block
    text: float  # its height
    cuts: Sequence[float] = ()  # where it may be cut
    header: Span = (0, 0)  # repeated after a cut
    figure: float = 0  # the height of one above the text
    give: Span = (1, 1)  # the least and the most that the figure may have of that height
    start: float = 0  # of what is still to be placed

    @property
    def least(self) -> float:
        repeated = self.header[1] - self.header[0] if self.start else 0
        return self.figure * self.give[0] + repeated + self.text - self.start

    def spans(self, end: float) -> list[Span]:
        return [self.header] * bool(self.start and self.header[1]) + [(self.start, end)] * bool(self.text)


@dataclass(frozen=True, eq=False)
class Piece:
    item: Item
    spans: list[Span]  # of its text
    figure: float = 0
    top: float = 0

    @property
    def height(self) -> float:
        return self.figure + sum(end - start for start, end in self.spans)


def paginated(items: Sequence[Item], height: float) -> list[list[Piece]]:
    pages, left = [], list(items)
    while left:
        page, left = _filled(left, height)
        pages.append(_spread(page, height, is_last=not left))
    return pages


def _filled(items: list[Item], height: float) -> tuple[list[Piece], list[Item]]:
    """One page, and what is left. A figure that does not fit waits, and the text after it moves up."""
    page: list[Piece] = []
    waiting: list[Item] = []
    room = height
    for at, item in enumerate(items):
        rest = items[at + 1 :]
        if item.block.heading and page:
            room -= _HEADING_GAP
            if (waiting and room < _TOO_EMPTY * height) or _opening(item, rest, room, height) > room:
                return page, [*waiting, item, *rest]
        if item.figure and page and (waiting or item.least > room) and not page[-1].item.block.heading:
            waiting.append(item)
        elif item.least <= room or item.figure:
            page.append(Piece(item, item.spans(item.text), item.least - item.text if item.figure else 0))
            room -= page[-1].height + _GAP
        else:
            reach = item.text - (item.least - room)
            must_cut = not page or bool(page[-1].item.block.heading)
            cut = max((cut for cut in item.cuts if item.start < cut <= reach), default=reach * must_cut)
            if cut and (must_cut or room > _SPARE * height):
                return [*page, Piece(item, item.spans(cut))], [replace(item, start=cut), *waiting, *rest]
            return page, [*waiting, item, *rest]
    return page, waiting


def _opening(heading: Item, rest: list[Item], room: float, height: float) -> float:
    """The room that a section needs to start in: up to its first figure, unless that would leave too much empty."""
    body = list(takewhile(lambda item: not item.block.heading, rest))
    first_figure = next((at for at, item in enumerate(body) if item.figure), 0)
    lead = body[: first_figure + 1 if room < _TOO_EMPTY * height else 1]
    needs = [item.least if item.figure or not item.cuts else min(item.least, _SPARE * height) for item in lead]
    return heading.text + sum(_GAP + need for need in [*(item.least for item in lead[:-1]), *needs[-1:]])


def _spread(page: list[Piece], height: float, is_last: bool) -> list[Piece]:
    """Figures take up the room that is left."""
    gaps = [_GAP + _HEADING_GAP * bool(piece.item.block.heading) if at else 0 for at, piece in enumerate(page)]
    spare = max(height - sum(gaps) - sum(piece.height for piece in page), 0)
    wishes = [piece.item.figure * (1 if is_last else piece.item.give[1]) - piece.figure for piece in page]
    share = min(spare / (sum(wishes) or 1), 1)
    placed, top = [], 0.0
    for piece, gap, wish in zip(page, gaps, wishes, strict=True):
        placed.append(replace(piece, figure=piece.figure + share * wish, top=top + gap))
        top += gap + placed[-1].height
    return placed
