"""An HDF5 file, read within the limits."""

from pathlib import Path
from typing import Any

import h5py
from numpy.typing import NDArray

from eigenlens_engine.core import limits
from eigenlens_engine.core.errors import ReadError
from eigenlens_engine.formats.reading import Reading


def is_group(node: Any) -> bool:
    return isinstance(node, h5py.Group)


class Hdf5:
    def __init__(self, path: Path, reading: Reading) -> None:
        self.root = h5py.File(path, "r", locking=False)
        self._name = reading.name
        self._n_bytes = 0

    def __enter__(self) -> "Hdf5":
        return self

    def __exit__(self, *_: object) -> None:
        self.root.close()

    def array(self, dataset: Any) -> NDArray[Any]:
        # Such an array could stand for any file on the computer.
        if dataset.external or dataset.is_virtual or dataset.file != self.root:
            raise ReadError(f"{self._name} keeps its data in other files. Save it as one file.")
        self._n_bytes += dataset.nbytes
        limits.check_bytes(self._name, self._n_bytes, 8 * limits.MOST_CELLS)
        values: NDArray[Any] = dataset[...]
        return values
