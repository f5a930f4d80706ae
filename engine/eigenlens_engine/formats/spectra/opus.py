"""Bruker OPUS: blocks of data, each with a block that states its axis."""

from typing import BinaryIO

import numpy as np
from brukeropus.file.block import pair_data_and_status_blocks
from brukeropus.file.data import Data, DataSeries
from brukeropus.file.directory import FileDirectory

from eigenlens_engine.core.errors import ReadError
from eigenlens_engine.formats.reading import Reading
from eigenlens_engine.formats.spectra.spectrum import Spectrum, chosen_block, damaged, parsing

_UNITS = {"WN": "cm⁻¹", "MI": "µm", "NM": "nm", "MIN": "min"}


def read_opus(file: BinaryIO, reading: Reading) -> list[Spectrum]:
    """Not by the library's OPUSFile, which takes only a path, and so nothing from an archive."""
    content = file.read()
    with parsing(reading):
        directory = FileDirectory(content)
        blocks = directory.blocks + directory.parse_error_blocks
        if not blocks or any(block.start + block.size > len(content) for block in blocks):
            raise damaged(reading)
        # Of two with one label, the later in the file is the processed one, and the library lists it first.
        pairs = {pair[0].get_label(): pair for pair in reversed(pair_data_and_status_blocks(directory.blocks))}
        if not pairs:
            raise ReadError(f"{reading.name} is an OPUS file without a spectrum.")
        label = (labels := list(pairs))[chosen_block(labels, reading)]
        block, status = pairs[label]
        unit = _UNITS.get(status.data.get("dxu", ""), "")
        data = (DataSeries if block.is_data_series() else Data)(block, status, key="", vel=0)
        return [Spectrum(data.x, y, unit, label) for y in np.atleast_2d(data.y)]
