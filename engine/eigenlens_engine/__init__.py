"""Eigenlens for programs. `__all__` is the public API; every other name and module is private."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from eigenlens_engine.core.errors import EigenlensError
from eigenlens_engine.version import __version__

# Imported when first used: the window and every command pass through this file on their way up.
_HOMES = {
    "cluster": "methods.clusters.api",
    "mrmr": "methods.selection.api",
    "pca": "methods.pca.api",
    "pls": "methods.predict.api",
    "project_table": "export.api",
    "read_table": "prepare.api",
    "sequential": "methods.selection.api",
}

if TYPE_CHECKING:
    from eigenlens_engine.export.api import project_table
    from eigenlens_engine.methods.clusters.api import cluster
    from eigenlens_engine.methods.pca.api import pca
    from eigenlens_engine.methods.predict.api import pls
    from eigenlens_engine.methods.selection.api import mrmr, sequential
    from eigenlens_engine.prepare.api import read_table

__all__ = [
    "EigenlensError",
    "__version__",
    "cluster",
    "mrmr",
    "pca",
    "pls",
    "project_table",
    "read_table",
    "sequential",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
