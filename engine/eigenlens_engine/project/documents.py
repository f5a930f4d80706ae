"""Numbered JSON documents, checked against the type annotations of the dataclasses that they hold.

A file only ever supplies values. Which classes are built follows from the annotations alone.
"""

import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, fields, is_dataclass
from typing import Any, Generic, TypeVar

import msgspec
import numpy as np

from eigenlens_engine.core.errors import ReadError
from eigenlens_engine.core.notices import Notice, listed
from eigenlens_engine.version import __version__

Body = TypeVar("Body")
Upgrade = Callable[[dict[str, Any]], dict[str, Any]]

_ENVELOPE = ("format", "version", "written_by")


@dataclass(frozen=True)
class Format(Generic[Body]):
    """To rename or reinterpret a field, append an upgrade: the first turns version 1 into 2, and so on."""

    name: str
    body: type[Body]
    upgrades: tuple[Upgrade, ...] = ()

    @property
    def version(self) -> int:
        return len(self.upgrades) + 1

    def encode(self, body: Body, store_array: Callable[[Any], object] | None = None) -> bytes:
        """Every field is written, so that a later change of a default cannot alter an old file."""

        def plain(value: object) -> object:
            if isinstance(value, np.generic):
                return value.item()
            if store_array and isinstance(value, np.ndarray):
                return store_array(value)
            raise NotImplementedError(f"{type(value).__name__} cannot be saved")

        envelope = zip(_ENVELOPE, (self.name, self.version, f"Eigenlens {__version__}"), strict=True)
        values = _saved_only(msgspec.to_builtins(body, enc_hook=plain), self.body)
        text = json.dumps({**dict(envelope), **values}, indent=1, ensure_ascii=False)
        # A file name that is not valid Unicode becomes a JSON escape, and comes back as it was.
        return f"{text}\n".encode(errors="backslashreplace")

    def decode(self, data: bytes, file_name: str) -> tuple[Body, list[Notice]]:
        return self.made_of(self.values_in(data, file_name), file_name)

    def made_of(
        self, values: object, file_name: str, fetch_array: Callable[[Any], object] | None = None
    ) -> tuple[Body, list[Notice]]:
        values = _saved_only(values, self.body)
        try:
            # Not strict, so that 5.0 is as good as 5.
            body = msgspec.convert(values, self.body, strict=False, dec_hook=fetch_array and _by_value(fetch_array))
        except (msgspec.ValidationError, UnicodeError) as error:
            raise self.damaged(file_name, str(error).replace("`$.", "`")) from error
        if unknown := list(_unknown_fields(values, body)):
            text = (
                f"{file_name} has settings that Eigenlens {__version__} does not know, and ignores: {listed(unknown)}. "
                "If a newer version saved it, the results here may differ."
            )
            return body, [Notice("unknown-settings", text, "warning")]
        return body, []

    def damaged(self, file_name: str, cause: str) -> ReadError:
        return ReadError(f"{file_name} is damaged: {cause}. Open a backup, or copy the file again.")

    def stranger(self, file_name: str) -> ReadError:
        return ReadError(f"{file_name} is not an {self.name}, or is damaged. Check that it is the file you meant.")

    def values_in(self, data: bytes, file_name: str) -> dict[str, Any]:
        """As the latest version has them."""
        try:
            document = json.loads(data, parse_constant=_refuse_constant)
        except (ValueError, RecursionError) as error:
            if self.name.encode() not in data[:200]:
                raise self.stranger(file_name) from error
            raise self.damaged(file_name, "it is cut short or garbled") from error
        if not isinstance(document, dict) or document.get("format") != self.name:
            raise self.stranger(file_name)
        version = document.get("version")
        if type(version) is not int or version < 1:
            raise self.damaged(file_name, "it has no format number")
        if version > self.version:
            raise ReadError(
                f"{file_name} was saved by a newer Eigenlens, in format {version}. Eigenlens {__version__} reads "
                f"formats up to {self.version}: update it to open this file."
            )
        values = {key: value for key, value in document.items() if key not in _ENVELOPE}
        try:
            for upgrade in self.upgrades[version - 1 :]:
                values = upgrade(values)
        except (LookupError, TypeError, ValueError, AttributeError, msgspec.ValidationError) as error:
            # Upgrades run before the types are checked.
            raise self.damaged(file_name, f"it is not what format {version} holds ({error})") from error
        return values


def _saved_only(values: Any, kind: object) -> Any:
    """Without the fields that belong to the machine and not to the analysis, such as a cluster's address."""
    if not is_dataclass(kind) or not isinstance(values, dict):
        return values
    known = {each.name: each for each in fields(kind)}
    return {
        key: _saved_only(value, known[key].type) if key in known else value
        for key, value in values.items()
        if key not in known or known[key].metadata.get("saved", True)
    }


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not JSON")


def _by_value(fetch: Callable[[Any], object]) -> Callable[[type, Any], object]:
    return lambda _, value: fetch(value)


def _unknown_fields(written: object, read: object, prefix: str = "") -> Iterator[str]:
    """What a file says that found no place in what was made of it. msgspec passes over that in silence."""
    if isinstance(written, Mapping):
        for key, value in written.items():
            if key in getattr(read, "__dataclass_fields__", ()):
                yield from _unknown_fields(value, getattr(read, key), f"{prefix}{key}.")
            else:
                yield f"{prefix}{key}"
    elif isinstance(written, list) and isinstance(read, tuple) and written and isinstance(written[0], Mapping):
        for value, item in zip(written, read, strict=True):
            yield from _unknown_fields(value, item, prefix)
