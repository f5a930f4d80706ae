"""What applying a model gives."""

from collections.abc import Mapping
from dataclasses import dataclass

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.notices import Notice
from eigenlens_engine.core.tables import ResultTable


@dataclass(frozen=True, eq=False)
class Applied:
    sentence: str
    table: ResultTable
    scores: Floats  # of the new rows or pictures
    facts: Mapping[str, object]  # for the command's JSON
    notices: tuple[Notice, ...]


def require(condition: object, what: str) -> None:
    """For a model's own checks on what a file gave it."""
    if not condition:
        raise ValueError(f"{what} do not fit together")
