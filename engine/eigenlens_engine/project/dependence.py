"""Which settings a result depends on, as recipe paths. The cache knows that as functions, which cannot be saved."""

from dataclasses import MISSING, fields
from typing import Any

from eigenlens_engine.cache import Reads
from eigenlens_engine.recipe import Recipe

_ALL = [each.name for each in fields(Recipe) if each.name not in ("looks", "paper")]


def paths_read(reads: Reads, recipe: Recipe) -> tuple[str, ...]:
    """Where it cannot be told, more than were read, and never fewer."""
    seen: set[str] = set()
    for part in reads:
        try:
            # Comparing also notes the parts that were handed back whole.
            is_followed = part(_Noting(recipe, "", seen)) == part(recipe)  # type: ignore[arg-type]
        except (TypeError, AttributeError):
            is_followed = False
        seen.update(() if is_followed else _ALL)
    return tuple(sorted(seen.union(_ALL) - {""} if "" in seen else seen))


class _Noting:
    """Stands for a part of a recipe, and notes what is asked of it."""

    def __init__(self, part: Any, path: str, seen: set[str]) -> None:
        self._part, self._path, self._seen = part, path, seen

    def __getattr__(self, name: str) -> Any:
        field = self._part.__dataclass_fields__.get(name)
        if field is None:  # a method or a property, which then asks in its turn
            return getattr(type(self._part), name).__get__(self)
        value, path = getattr(self._part, name), f"{self._path}.{name}".lstrip(".")
        if field.default_factory is not MISSING and hasattr(value, "__dataclass_fields__"):
            return _Noting(value, path, self._seen)
        self._seen.add(path)
        return value

    def __eq__(self, other: object) -> bool:
        self._seen.add(self._path)
        return bool(self._part == other)

    def __hash__(self) -> int:
        self._seen.add(self._path)
        return hash(self._part)

    def __repr__(self) -> str:
        self._seen.add(self._path)
        return repr(self._part)
