"""Until streaming imports these from their formats."""

from eigenlens_engine.formats.numpy_arrays import cells_of_array
from eigenlens_engine.formats.parquet import fit_columns
from eigenlens_engine.formats.parsing.typed import cells_of_frames

__all__ = ["cells_of_array", "cells_of_frames", "fit_columns"]
