"""A set of equally framed grey pictures, and who is in them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from eigenlens_engine.core.arrays import Ints
from eigenlens_engine.core.dataset import Groups
from eigenlens_engine.core.errors import DataError
from eigenlens_engine.core.notices import Fix, Notice, counted
from eigenlens_engine.sources.pictures.framing import Frame, Pixels, equalised
from eigenlens_engine.stages import Run


@dataclass(frozen=True, eq=False)
class Pictures:
    values: Pixels  # one picture a row, from black at 0 to white at 1
    frame: Frame
    paths: tuple[str, ...]
    people: Groups  # every picture has a person, and every person a picture
    row_ids: Ints  # positions in the source, ascending
    origin: str  # where the people's names come from, as in "by folder"
    nouns: tuple[str, str] = ("person", "people")

    def __len__(self) -> int:
        return len(self.values)

    @property
    def shape(self) -> tuple[int, int]:
        """Rows and columns of one picture."""
        return self.frame.size[::-1]

    @property
    def n_people(self) -> int:
        return len(self.people.labels)

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.people.codes)

    @cached_property
    def levels(self) -> tuple[float, float]:
        """The values to show as black and white. A 12-bit camera fills only the darkest part of a 16-bit file."""
        sample = self.values[:: max(self.values.size // 2_000_000, 1)]
        low, high = min(float(sample.min()), 0), float(sample.max())
        return (0, 1) if low > -0.2 and (0.5 < high < 1.2 or high == low) else (low, max(high, low + 1e-30))

    @property
    def images(self) -> Pixels:
        return self.values.reshape(len(self), *self.shape)

    def person(self, position: int) -> str:
        return self.people.labels[self.people.codes[position]]

    def position_of(self, row_id: int) -> int | None:
        position = int(np.searchsorted(self.row_ids, row_id))
        return position if position < len(self) and self.row_ids[position] == row_id else None

    def take(self, positions: Ints) -> "Pictures":
        return replace(
            self,
            values=self.values[positions],
            paths=tuple(self.paths[position] for position in positions),
            people=Groups(self.people.codes[positions], self.people.labels).present(),
            row_ids=self.row_ids[positions],
        )


def well_pictured(run: Run, people: Groups) -> Ints:
    """The positions of the pictures whose person has at least the minimum number."""
    least = run.read(lambda recipe: recipe.faces.min_pictures)
    counts = np.bincount(people.codes)
    if counts.max() < least:
        raise DataError(
            f"Nobody has {least:,} pictures; the most is {counts.max():,}. Lower the minimum (--min-images)."
        )
    if (few := counts[(counts > 0) & (counts < least)]).size:
        text = (
            f"{counted(len(few), 'person', 'people')} with fewer than {least:,} pictures left out "
            f"({counted(few.sum(), 'picture')})."
        )
        run.note(Notice("few-pictures", text, fix=Fix("Keep everyone", (("faces.min_pictures", 1),))))
    return np.flatnonzero(counts[people.codes] >= least)


def equalised_if_asked(run: Run, pictures: Pictures) -> Pictures:
    if not run.read(lambda recipe: recipe.faces.equalise):
        return pictures
    values = np.empty_like(pictures.values)
    for position, pixels in enumerate(pictures.values):
        run.progress(position / len(values), "Equalising pictures")
        values[position] = equalised(pixels)
    return replace(pictures, values=values)
