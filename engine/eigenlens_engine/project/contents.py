"""What a project holds. The window imports this at its start, so it imports nothing heavy."""

from dataclasses import dataclass, field

from eigenlens_engine.limits import MOST_ROWS
from eigenlens_engine.recipe import Recipe

PROJECT_SUFFIX = ".eigenlens"
MODEL_SUFFIX = ".eigenmodel"


@dataclass(frozen=True)
class View:
    """Where the user was. None of it changes a result."""

    tab: str = ""
    pages: tuple[tuple[str, str], ...] = ()  # the page in view, for each tab by its title
    selection: tuple[int, ...] = ()  # row ids

    def __post_init__(self) -> None:
        if self.selection and not 0 <= min(self.selection) <= max(self.selection) < MOST_ROWS:
            raise ValueError("a selected row is out of range")


@dataclass(frozen=True)
class Project:
    recipe: Recipe
    view: View = field(default_factory=View)
    includes_data: bool = False  # whether the file holds copies of the data files
