"""Writing a file without ever damaging the one that is there."""

import os
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from eigenlens_engine.core.errors import WriteError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a temporary path to write to, which takes the place of `path` only once it is complete and on disk."""
    draft = path.with_name(f".eigenlens-{secrets.token_hex(4)}{path.suffix}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise WriteError(f"Could not write {path}: {error.strerror or error}. Choose another place.") from error


def file_stem(title: str) -> str:
    """A user's text as a file name that is safe on every system."""
    return re.sub(r"[\W_]+", "_", title.lower()).strip("_")[:60] or "untitled"
