"""The settings that belong to a method or a view, and so neither change the data nor name a file or a computer."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any, get_args, get_type_hints

from eigenlens_engine.recipe import Recipe
from eigenlens_engine.settings.faces import Query
from eigenlens_engine.settings.source import Source

_SHARED = (
    *("source", "text", "camera", "study", "derived", "roles", "replicates", "excluded_rows", "preparation"),
    *("looks", "paper", "compute"),
)


@cache
def method_settings() -> dict[str, Any]:
    """The type of each, by its path in the recipe."""
    return dict(_leaves(Recipe, ""))


def _leaves(kind: Any, prefix: str) -> Iterator[tuple[str, Any]]:
    hints = get_type_hints(kind, include_extras=True)
    for each in fields(kind):
        path, hint = prefix + each.name, hints[each.name]
        if path in _SHARED or _is_file(hint):
            continue
        yield from _leaves(hint, f"{path}.") if is_dataclass(hint) else [(path, hint)]


def _is_file(hint: object) -> bool:
    return hint in (Source, Query) or any(map(_is_file, get_args(hint)))
