"""One finding of the health check."""

from dataclasses import dataclass
from typing import Literal

from eigenlens_engine.core.arrays import Ints
from eigenlens_engine.core.notices import Fix


@dataclass(frozen=True, eq=False)
class Check:
    title: str
    level: Literal["passed", "skipped", "info", "warning"]
    text: str
    fix: Fix | None = None
    row_ids: Ints | None = None  # the rows concerned, to be looked at
