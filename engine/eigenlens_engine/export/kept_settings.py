"""The settings that a panel keeps for itself, as recipe paths with their values in JSON."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any, get_args, get_type_hints

import msgspec

from eigenlens_engine.cache import Reads
from eigenlens_engine.core.errors import SettingsError
from eigenlens_engine.project.dependence import paths_read
from eigenlens_engine.recipe import Recipe
from eigenlens_engine.settings.faces import Query
from eigenlens_engine.settings.source import Source

Kept = tuple[tuple[str, str], ...]

# All panels show the same rows, prepared in the same way and in the same colours.
_SHARED = (
    *("source", "text", "camera", "study", "derived", "roles", "replicates", "excluded_rows", "preparation"),
    *("looks", "paper", "compute"),
)


def kept_of(reads: Reads, recipe: Recipe) -> Kept:
    read = tuple(f"{path}." for path in paths_read(reads, recipe))
    return tuple((path, _json(recipe.get(path))) for path in _keepable() if f"{path}.".startswith(read))


def with_kept(recipe: Recipe, kept: Kept) -> Recipe:
    try:
        return recipe.changed({path: msgspec.json.decode(text, type=_keepable()[path]) for path, text in kept})
    except (KeyError, ValueError, msgspec.DecodeError) as error:
        raise SettingsError("It has a setting that this Eigenlens does not know. Add the plot again.") from error


def differing(recipe: Recipe, kept: Kept) -> list[str]:
    """In words, those that the window no longer has."""
    changed = ((path, text) for path, text in kept if path in _keepable() and text != _json(recipe.get(path)))
    return [f"{path.rpartition('.')[2].replace('_', ' ')}: {_words(text)}" for path, text in changed]


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _words(text: str) -> str:
    named = {"null": "automatic", "true": "yes", "false": "no", '""': "none", "[]": "none"}
    words = named.get(text, text.strip("[]").replace('"', "").replace(",", ", "))
    return words if len(words) <= 60 else f"{words[:59]}…"


@cache
def _keepable() -> dict[str, Any]:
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
