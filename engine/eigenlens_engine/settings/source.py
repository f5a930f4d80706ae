"""Where the data of an analysis comes from."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from eigenlens_engine.settings.reading import ReadOptions, ResolvedReading

SourceKind = Literal["table", "images", "texts", "camera"]


@dataclass(frozen=True)
class Source:
    """Files, or else data that comes with Eigenlens, or else pasted text."""

    kind: SourceKind = "table"
    paths: tuple[str, ...] = ()  # absolute
    sample: str = ""
    pasted: str = ""
    options: ReadOptions = field(default_factory=ReadOptions)
    # From `stamp_of`, when the files were opened: opening an edited file again must miss the cache.
    stamp: int = 0
    may_be_single: bool = False  # one sample is enough to see how it is read
    left_out: tuple[str, ...] = ()  # the names of a folder's files that are its sheets
    resolved: ResolvedReading | None = field(default=None, compare=False, repr=False)  # as a saved project read it

    @property
    def sheet_paths(self) -> set[Path]:
        return {Path(self.paths[0], name) for name in self.left_out}

    @property
    def title(self) -> str:
        if not self.paths:
            return self.sample or "Pasted table"
        first = Path(self.paths[0]).name
        return first if len(self.paths) == 1 else f"{first} and {len(self.paths) - 1} more"
