"""Eigenlens for programs. `__all__` is the public API; every other name and module is private."""

from eigenlens_engine.core.errors import EigenlensError
from eigenlens_engine.export.api import project_table
from eigenlens_engine.methods.pca.api import pca
from eigenlens_engine.methods.selection.api import mrmr, sequential
from eigenlens_engine.prepare.api import read_table
from eigenlens_engine.version import __version__

__all__ = ["EigenlensError", "__version__", "mrmr", "pca", "project_table", "read_table", "sequential"]
