"""Thermo OMNIC: a spectrum (SPA) or a group of them (SPG)."""

import io
import logging
from typing import Any, BinaryIO

from spectrochempy_omnic import OMNICReader, OMNICReaderError

from eigenlens_engine.core.axis import known_unit
from eigenlens_engine.core.errors import ReadError
from eigenlens_engine.formats.reading import Reading
from eigenlens_engine.formats.spectra.spectrum import Spectrum, parsing

_COUNT, _KEYS, _KEY_BYTES, _TITLE_KEY = 294, 304, 16, 107

logging.getLogger("spectrochempy-omnic").setLevel(logging.ERROR)


class _Ending(io.BytesIO):
    """The library looks for the end of a text for ever, if the file ends first."""

    def read(self, size: int | None = -1) -> bytes:
        if not (found := super().read(size)) and size:
            raise EOFError
        return found


class _Reader(OMNICReader):
    def _openfid(self, source: bytes, **_: Any) -> tuple[_Ending, None]:
        self._history: list[object] = []  # else all files add to one list
        return _Ending(source), None


def read_omnic(file: BinaryIO, reading: Reading) -> list[Spectrum]:
    content = file.read()
    n_keys = int.from_bytes(content[_COUNT : _COUNT + 2], "little")
    is_group = _TITLE_KEY in content[_KEYS::_KEY_BYTES][:n_keys]
    with parsing(reading):
        try:
            read = _Reader(content, suffix=".spg" if is_group else ".spa")
        except OMNICReaderError as error:
            text = f"The spectra in {reading.name} differ in their axes. Save each as an SPA file, and open the folder."
            raise ReadError(text) from error
        unit, titles = known_unit(read.x_units or ""), [title.partition("\n")[0] for title in read.y_labels[1]]
        return [Spectrum(read.x, y, unit, read.title, title) for y, title in zip(read.data, titles, strict=True)]
