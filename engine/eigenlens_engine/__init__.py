"""Eigenlens for programs. `__all__` is the public API; every other name and module is private."""

from eigenlens_engine.errors import EigenlensError
from eigenlens_engine.export.api import project_table
from eigenlens_engine.projection.api import pca
from eigenlens_engine.readers.api import read_table
from eigenlens_engine.selection.api import mrmr, sequential
from eigenlens_engine.version import __version__

__all__ = ["EigenlensError", "__version__", "mrmr", "pca", "project_table", "read_table", "sequential"]
