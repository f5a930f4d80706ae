"""What a saved model must offer, and what applying it gives."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Protocol

from eigenlens_engine.core.figure import Figure
from eigenlens_engine.core.notices import Notice
from eigenlens_engine.core.progress import Progress
from eigenlens_engine.core.tables import ResultTable
from eigenlens_engine.stages import Run


@dataclass(frozen=True, eq=False)
class Applied:
    sentence: str
    table: ResultTable
    figure: Figure
    facts: Mapping[str, object]  # for the command's JSON
    notices: tuple[Notice, ...]


class Model(Protocol):
    """A frozen dataclass of plain values and arrays, which checks in `__post_init__` that they fit together."""

    takes_pictures: ClassVar[bool]

    @property
    def description(self) -> str: ...

    def apply(self, paths: Sequence[Path], progress: Progress) -> Applied: ...


@dataclass(frozen=True)
class Saving:
    title: str  # as in “Save the PCA model”
    kind: type[Model]
    fitted: Callable[[Run], Model]
    from_version_1: Callable[[dict[str, Any]], dict[str, Any]] = dict


def require(condition: object, what: str) -> None:
    """For a model's own checks on what a file gave it."""
    if not condition:
        raise ValueError(f"{what} do not fit together")
