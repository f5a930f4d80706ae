"""The JSON of a project file. docs/projects.md describes it."""

import hashlib
from dataclasses import dataclass, field, replace
from typing import Annotated

from msgspec import Meta

from eigenlens_engine.project.contents import Results, View
from eigenlens_engine.project.documents import Format
from eigenlens_engine.project.upgrades import from_version_1
from eigenlens_engine.recipe import Recipe

DOCUMENT_NAME = "project.json"  # in a project that includes its data


@dataclass(frozen=True)
class DataFile:
    path: str  # as the saved recipe has it: relative to the project, or the name inside it
    sha256: Annotated[str, Meta(pattern=r"^[0-9a-f]{64}\Z")] | None = None  # None if what was read could not be had
    last_seen: str = ""  # absolute, for when the project moves without its data
    included: bool = False


@dataclass(frozen=True)
class Saved:
    recipe: Recipe
    files: tuple[DataFile, ...] = ()
    view: View = field(default_factory=View)
    results: Results = field(default_factory=Results)
    seal: str = ""  # see `seal_of`


PROJECT = Format("Eigenlens project", Saved, (from_version_1,))


def seal_of(saved: Saved) -> str:
    """It ties the stored results to these settings, these checksums and this release. It is no signature."""
    return hashlib.sha256(PROJECT.encode(replace(saved, view=View(), seal=""))).hexdigest()
