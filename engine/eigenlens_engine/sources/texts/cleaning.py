"""From a text as it was saved to its words."""

import re
import unicodedata

from eigenlens_engine.settings.texts import Cleaning

_MAIL_FIELD = re.compile(r"^(?:From|Subject):", re.MULTILINE | re.IGNORECASE)
_QUOTE_MARKS = (">", "|")
_ATTRIBUTION = re.compile(r"\b(?:writes|wrote|says|said):|\bwrites in\b|^(?:In article|Quoted from)\b")


class _PunctuationToSpace(dict[int, int]):
    """A table for `str.translate` that knows the punctuation and symbols of every script."""

    def __missing__(self, code: int) -> int:
        self[code] = ord(" ") if unicodedata.category(chr(code))[0] in "PS" else code
        return self[code]


_TO_SPACE = _PunctuationToSpace()


def has_header(text: str) -> bool:
    """Whether it opens as a mail does: with a block that names the sender or the subject, and then an empty line."""
    opening, gap, _ = text.replace("\r\n", "\n").partition("\n\n")
    return bool(gap) and _MAIL_FIELD.search(opening) is not None


def body_of(text: str, cleaning: Cleaning) -> str:
    """The text without the header, footer and quotes that are to go."""
    # Composed, so that an accented letter is one letter however the file spells it.
    text = unicodedata.normalize("NFC", text.replace("\r\n", "\n").replace("\r", "\n"))
    if cleaning.headers and has_header(text):
        text = text.partition("\n\n")[2]
    lines = text.strip().split("\n")
    if cleaning.footers:
        breaks = [number for number, line in enumerate(lines) if not line.strip().strip("-")]
        lines = lines[: max(breaks, default=0) or None]
    if cleaning.quotes:
        lines = [line for line in lines if not line.startswith(_QUOTE_MARKS) and not _ATTRIBUTION.search(line)]
    return "\n".join(lines)


def words_of(body: str, *, punctuation: bool, lower_case: bool) -> list[str]:
    """What stands between spaces, after punctuation has become spaces and capitals small letters, if asked."""
    body = body.translate(_TO_SPACE) if punctuation else body
    return (body.lower() if lower_case else body).split()
