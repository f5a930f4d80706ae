"""The guided examples: stored recipes, each with the page that it opens and what to look at there."""

import tomllib
from dataclasses import dataclass
from functools import cache

from eigenlens_engine.recipe import Recipe
from eigenlens_resources import resource_path


@dataclass(frozen=True)
class Example:
    group: str
    title: str
    page: tuple[str, str]  # a tab's title, and a page's
    text: str
    recipe: Recipe


@cache
def examples() -> tuple[Example, ...]:
    import msgspec

    stored = tomllib.loads(resource_path("examples.toml").read_text(encoding="utf-8"))
    return msgspec.convert(stored["example"], tuple[Example, ...])
