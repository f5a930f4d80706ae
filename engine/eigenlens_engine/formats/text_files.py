"""A text file, gzipped or not, as pieces of whole lines."""

import codecs
import gzip
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO

from eigenlens_engine.core import limits
from eigenlens_engine.core.errors import LimitError, ReadError, SettingsError
from eigenlens_engine.formats.reading import Reading

GZIP_SIGNATURE = b"\x1f\x8b"
FORMATS = "Eigenlens reads CSV, TSV and other text tables, xlsx, xls, ods, Parquet, npy, npz and ARFF"

_PIECE_BYTES = 1 << 21
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f\ufffd]")


@dataclass(frozen=True)
class Piece:
    text: str  # lines joined by \n, with none after the last
    share: float  # of the file that has been read with it


def pieces_of(file: BinaryIO, reading: Reading) -> Iterator[Piece]:
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    is_packed = file.read(2) == GZIP_SIGNATURE
    file.seek(0)
    stream = gzip.GzipFile(fileobj=file) if is_packed else file
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    rest = ""
    for index, text in enumerate(_decoded(stream, reading)):
        share = file.tell() / size
        reading.report(share)
        if not reading.is_streamed:
            limits.check_bytes(reading.name, least_total(stream.tell(), share), limits.MOST_TEXT_BYTES)
        if index == 0:
            text = text.lstrip("\ufeff")
            _refuse_binary(text[:4096], reading)
        lines, newline, rest = (rest + newlines.decode(text)).rpartition("\n")
        if len(rest) > limits.MOST_LINE_CHARACTERS:
            most = limits.MOST_LINE_CHARACTERS
            raise LimitError(f"{reading.name} has a line of more than {most:,} characters, which is the limit.")
        if newline:
            yield Piece(lines, share)
    # DOS programs end a file with Ctrl-Z.
    if rest := rest.rstrip("\x1a"):
        yield Piece(rest, 1.0)


def least_total(so_far: int, share: float) -> float:
    """A cautious forecast of a count over the whole file, so that a file past a limit is refused at once."""
    return max(so_far, so_far / (1.5 * share))


def _decoded(stream: BinaryIO | gzip.GzipFile, reading: Reading) -> Iterator[str]:
    encoding = reading.options.encoding
    decoder = _decoder(encoding) if encoding else None
    reading.settle(encoding=encoding or "utf-8")
    while data := stream.read(_PIECE_BYTES):
        # Plain ASCII says nothing about the encoding, so the choice waits for the first other character.
        if decoder is None and not data.isascii():
            encoding = _encoding_of(data, reading)
            decoder = _decoder(encoding)
        try:
            yield decoder.decode(data) if decoder else data.decode("ascii")
        except UnicodeError as error:
            raise ReadError(f"{reading.name} is not {encoding} text. Name its encoding with --encoding.") from error


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    try:
        "a".encode(encoding)  # also turns down codecs that are not for text, such as zlib
        return codecs.getincrementaldecoder(encoding)()
    except (LookupError, ValueError) as error:
        raise SettingsError(f"There is no encoding called “{encoding}”. Try utf-8, utf-16 or cp1252.") from error


def _encoding_of(data: bytes, reading: Reading) -> str:
    from bs4 import UnicodeDammit

    _refuse_binary(data[:4096].replace(b"\0", b"").decode("latin-1"), reading, share=0.09)
    end = len(data)
    # A piece may end in the middle of a character. Steps of four keep UTF-16 and UTF-32 whole.
    while len(data) == _PIECE_BYTES and end > 4 and data[end - 1] >= 0x80:
        end -= 4
    encoding = UnicodeDammit(data[:end], user_encodings=["utf-8", "cp1252"]).original_encoding or "utf-8"
    reading.settle(encoding=encoding)
    if not encoding.startswith("utf"):
        name = "Windows-1252" if encoding == "cp1252" else encoding
        reading.note(
            "encoding", f"The text was read as {name}. If letters look wrong, use Import options or --encoding."
        )
    return encoding


def _refuse_binary(start: str, reading: Reading, share: float = 0.05) -> None:
    if len(_CONTROL.findall(start)) > share * len(start):
        raise ReadError(f"{reading.name} is a binary file, not a table. {FORMATS}. If it is text, name its --encoding.")
