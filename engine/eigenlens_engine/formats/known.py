"""The table formats, each listed once: reading, streaming, the file dialogs and the docs all walk this list."""

import re
from dataclasses import dataclass

from eigenlens_engine.formats.decoding import decoded

SNIFFED_BYTES = 1 << 16
_LAYOUT = ("transpose", "header_row", "units_row", "decimal")


@dataclass(frozen=True)
class FileFormat:
    key: str
    title: str
    suffixes: tuple[str, ...]  # for dialogs, and to pick the tables out of a folder; the signature alone decides
    signature: bytes | str  # a pattern for the file's first bytes, or for its first text, after any gzip
    read: str = ""  # "module:function" in this package, of (BinaryIO, Reading) to Cells; none if it is refused
    choices: tuple[str, ...] = ("transpose",)  # the `ReadOptions` of layout that its reader heeds

    @property
    def is_text(self) -> bool:
        return isinstance(self.signature, str)

    def fits(self, start: bytes, text: str) -> bool:
        if isinstance(self.signature, str):
            return bool(re.match(self.signature, text))
        return bool(re.match(self.signature, start, re.DOTALL))


# The first that fits is taken, and the last fits anything.
FORMATS = (
    FileFormat("parquet", "Parquet", (".parquet", ".pq"), rb"PAR1.{0,3}[^ -~]", "parquet:read_parquet"),
    FileFormat("numpy", "NumPy array", (".npy",), rb"\x93NUMPY", "numpy_arrays:read_npy"),
    FileFormat("npz", "NumPy archive", (".npz",), rb"PK\x03\x04.{26}.{1,255}?\.npy", "numpy_arrays:read_npz"),
    FileFormat(
        "workbook",
        "workbook",
        (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
        rb"PK\x03\x04|\xd0\xcf\x11\xe0",
        "workbooks:read_workbook",
        _LAYOUT,
    ),
    FileFormat("arff", "ARFF", (".arff",), r"(?i)(\s*+%[^\r\n]*+)*+\s*@relation\b", "arff:read_arff", ("encoding",)),
    FileFormat(
        "markup", "a web page, XML, JSON or PDF", (), r'(?i)\s*(<!doctype|<html|<\?xml|<table|%pdf-|\[?\{"|[{\[][\r\n])'
    ),
    FileFormat(
        "text",
        "delimited text",
        (".csv", ".tsv", ".tab", ".txt", ".dat", ".data"),
        "",
        "delimited:read_delimited",
        (*_LAYOUT, "separator", "encoding"),
    ),
)

BY_KEY = {each.key: each for each in FORMATS}
SUFFIXES = tuple(dict.fromkeys(suffix for each in reversed(FORMATS) for suffix in each.suffixes))
WHAT_IS_READ = f"Eigenlens reads {', '.join(SUFFIXES)}"


def format_of(start: bytes, encoding: str | None = None) -> FileFormat:
    """Of the file that begins with these bytes."""
    text = decoded(start[:SNIFFED_BYTES], encoding)[0]
    return next(each for each in FORMATS if each.fits(start, text))
