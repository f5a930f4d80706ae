"""How much memory the work may take, and where it runs. These belong to the computer, and are never saved."""

import re
from dataclasses import dataclass

from eigenlens_engine.core.errors import SettingsError

_SIZE = re.compile(r"(\d{1,15}(?:[.,]\d{1,2})?|\d{1,15}\.\d+) ?([kmgt])(i?)b?", re.IGNORECASE)
_ADDRESS = re.compile(r"((tcp|tls)://)?([\w.-]+|\[[\da-f:]+\]):(?P<port>\d{1,5})", re.IGNORECASE)
_LEAST_LIMIT = 10**6


@dataclass(frozen=True)
class ComputeSettings:
    memory_limit: int | None = None  # bytes; None is half of the computer's memory
    scheduler: str = ""  # of a Dask cluster; empty keeps the work on this computer


def parse_size(text: str) -> int:
    """Bytes, from such as “400MB”, “1.5 GB” or “2GiB”."""
    found = _SIZE.fullmatch(text.strip())
    if not found:
        raise SettingsError(f"“{text}” is not an amount of memory. Write it like 400MB or 2GB.")
    unit = (1024 if found[3] else 1000) ** ("kmgt".index(found[2].lower()) + 1)
    size = round(float(found[1].replace(",", ".")) * unit)
    if size < _LEAST_LIMIT:
        raise SettingsError(f"A memory limit of {text} is too small to work in. Allow at least 1MB.")
    return size


def size_text(size: float) -> str:
    return f"{size / 1e9:.6g} GB" if size >= 1e9 else f"{size / 1e6:.6g} MB"


def parse_address(text: str) -> str:
    found = _ADDRESS.fullmatch(text.strip())
    if not found or not 0 < int(found["port"]) < 2**16:
        raise SettingsError(f"“{text}” is not the address of a scheduler. Write it like tcp://HOST:8786.")
    return found[0]
