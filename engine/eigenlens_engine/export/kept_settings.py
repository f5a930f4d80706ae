"""The settings that a panel keeps for itself, as recipe paths with their values in JSON."""

import msgspec

from eigenlens_engine.cache import Reads
from eigenlens_engine.core.errors import SettingsError
from eigenlens_engine.project.dependence import paths_read
from eigenlens_engine.project.method_settings import method_settings
from eigenlens_engine.recipe import Recipe

Kept = tuple[tuple[str, str], ...]


def kept_of(reads: Reads, recipe: Recipe) -> Kept:
    read = tuple(f"{path}." for path in paths_read(reads, recipe))
    return tuple((path, _json(recipe.get(path))) for path in method_settings() if f"{path}.".startswith(read))


def with_kept(recipe: Recipe, kept: Kept) -> Recipe:
    try:
        return recipe.changed({path: msgspec.json.decode(text, type=method_settings()[path]) for path, text in kept})
    except (KeyError, ValueError, msgspec.DecodeError) as error:
        raise SettingsError("It has a setting that this Eigenlens does not know. Add the plot again.") from error


def differing(recipe: Recipe, kept: Kept) -> list[str]:
    """In words, those that the window no longer has."""
    changed = ((path, text) for path, text in kept if path in method_settings() and text != _json(recipe.get(path)))
    return [f"{path.rpartition('.')[2].replace('_', ' ')}: {_words(text)}" for path, text in changed]


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _words(text: str) -> str:
    named = {"null": "automatic", "true": "yes", "false": "no", '""': "none", "[]": "none"}
    words = named.get(text, text.strip("[]").replace('"', "").replace(",", ", "))
    return words if len(words) <= 60 else f"{words[:59]}…"
