"""Galactic (Thermo GRAMS) SPC, with one spectrum or many."""

import logging
from typing import BinaryIO

import numpy as np
from spc_io.low_level.spc_raw import SpcRaw  # the upper layer sorts the spectra anew after each one

from eigenlens_engine.core.axis import known_unit
from eigenlens_engine.core.errors import ReadError
from eigenlens_engine.formats.reading import Reading
from eigenlens_engine.formats.spectra.spectrum import Spectrum, even_grid, parsing

_NEW_LITTLE_ENDIAN = 0x4B
_UNITS = {
    "XWAVEN": "cm⁻¹",
    "XRAMANS": "cm⁻¹",
    "XUMETR": "µm",
    "XNMETR": "nm",
    "XMINUTS": "min",
    "XEV": "eV",
    "XHERTZ": "Hz",
    "XKHERTZ": "kHz",
    "XMHERTZ": "MHz",
    "XGHERTZ": "GHz",
    "XMUNITS": "m/z",
    "XPPM": "ppm",
}
_MEASURES = {
    "YABSRB": "Absorbance",
    "YLOGDR": "Log(1/R)",
    "YKMONK": "Kubelka-Munk",
    "YTRANS": "Transmittance",
    "YREFLEC": "Reflectance",
}

# It would complain of every spare byte at the end of a file.
logging.getLogger("spc_io").addHandler(logging.NullHandler())


def read_spc(file: BinaryIO, reading: Reading) -> list[Spectrum]:
    if file.read(2)[1] != _NEW_LITTLE_ENDIAN:
        raise ReadError(f"{reading.name} is SPC of the old or big-endian kind. Save it as new SPC or as x,y text.")
    file.seek(0)
    with parsing(reading):
        raw = SpcRaw.from_bytes_io(file)
        header, flags = raw.main_header, raw.main_header.ftflgs
        unit = _UNITS.get(str(header.fxtype), "")
        if flags.TALABS:
            unit = known_unit(header.fcatxt.decode("latin-1")) or unit
        if flags.TXYXYS and unit == "m/z":
            raise ReadError(f"{reading.name} holds lists of peaks, not spectra. Export a table of aligned peaks.")
        if not flags.TMULTI and header.fexp != -128:
            raw.subs[0].header.subexp = header.fexp  # with one spectrum, the main header's exponent holds
        shared = raw.xarray if flags.TXVALS else even_grid(header.ffirst, header.flast, header.fnpts)
        measure = _MEASURES.get(str(header.fytype), "")
        return [
            Spectrum(np.asarray(sub.xarray if flags.TXYXYS else shared, dtype=float), sub.yarray, unit, measure)
            for sub in raw.subs
        ]
