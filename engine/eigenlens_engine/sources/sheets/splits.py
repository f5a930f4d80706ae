"""The ways in which the samples' names fall into groups, for the user to choose from."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from eigenlens_engine.core.dataset import Dataset
from eigenlens_engine.settings.naming import Split
from eigenlens_engine.sources.sheets.groups import name_parts, part_of
from eigenlens_engine.sources.sheets.keys import texts_of

_SEPARATORS = ("_", "_-. /", "")
_PROBED_NAMES = 500
_MOST_PARTS = 10
_MOST_OFFERS = 12


@dataclass(frozen=True)
class Offer:
    split: Split
    sizes: Counter[str]


def split_offers(data: Dataset) -> list[Offer]:
    """The likeliest first: words before numbers, which mostly count replicates, and classes of some size."""
    if not (column := data.identifier):
        return []
    names = [name for name in texts_of(data, column) if name]
    names = names[:: max(len(names) // _PROBED_NAMES, 1)]
    offers: dict[tuple[int, ...], Offer] = {}
    for split in _splits(column.name, names):
        labels = [part_of(name, split) for name in names]
        sizes, places = Counter(filter(None, labels)), {label: at for at, label in enumerate(dict.fromkeys(labels))}
        if 2 <= len(sizes) <= 0.7 * len(names) and 2 * sizes.total() > len(names):
            offers.setdefault(tuple(map(places.__getitem__, labels)), Offer(split, sizes))

    def fault(offer: Offer) -> tuple[bool, int, bool]:
        counts_up = all(label[-1].isdecimal() for label in offer.sizes)
        return counts_up, len(names) - offer.sizes.total(), offer.split.first != offer.split.last

    return sorted(offers.values(), key=fault)[:_MOST_OFFERS]


def _splits(column: str, names: list[str]) -> Iterator[Split]:
    counts = {marks: max((len(name_parts(name, marks)) for name in names), default=0) for marks in _SEPARATORS}
    for marks, count in counts.items():
        places = range(min(count, _MOST_PARTS))
        yield from (Split(column, marks, at, at) for at in places)
        yield from (Split(column, marks, -at - 1, -at - 1) for at in places)
    for marks, count in counts.items():
        yield from (Split(column, marks, 0, -at - 1) for at in range(1, min(count - 1, _MOST_PARTS)))
        yield from (Split(column, marks, at, at + 1) for at in range(min(count - 1, _MOST_PARTS)))
