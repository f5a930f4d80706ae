"""Icons, help pages and other files that come with Eigenlens."""

from pathlib import Path


def resource_path(*parts: str) -> Path:
    return Path(__file__).parent.joinpath(*parts)
