"""Which id in a sheet is meant by a name in the data. Each tolerance is tried only on what the stricter ones left."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from os.path import commonprefix

_QUANTITY = (
    r"(?:peak[ ._](?:area|height)|(?:lfq[ ._]|max[ ._]?lfq[ ._])?intensity|ibaq|abundance|(?:area|height)(?=:|$))"
)
_SUFFIX = (
    r"(?:0|gz|bz2|zip|cel|idat|raw|d|wiff2?|mzml|mzxml|mzdata|cdf|mgf|lcd|fcs|bam|sam|cram|fastq|fq|sorted|counts?|htseq"
    r"|csv|tsv|txt|dat|asc|dpt|prn|xy|xlsx?|jdx|dx|jcamp|spc|spa|sp|png|jpe?g|tiff?|pgm|bmp)"
)
_DECORATION = re.compile(
    rf"^.*[/\\](?=.*\.(?!0){_SUFFIX}\b)|^{_QUANTITY}[ ._:]+|(?:\.{_SUFFIX})*(?:[ ._:]+{_QUANTITY})?$", re.I
)
# A sign is part of a name, as in CD4+ and CD4-, and so are the zeros of 0.05.
_PARTS = re.compile(r"(?<=\d[.,])(\d+)|0*(\d+)|([^\W\d_]+|\+|^-|-(?![^\W_])(?! +[^\W_]))")
_VERSION = re.compile(r"(?<=\d{11})\.\d+$")
_FEWEST_ALIKE = 3
_R_PREFIX = re.compile(r"^x(?=[\d._])")


def _lower(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _as_r_writes(name: str) -> str:
    """R's `make.names` turns 1-2 into X1.2."""
    return re.sub(r"[^\w.]", ".", _lower(name if name[:1].isalpha() else f"X{name}"))


def _parts(name: str) -> str:
    """Letters run together, and numbers stay apart: S 01 is s1, but S1_1 is not S11."""
    return "".join([word or f"<{decimals or whole}>" for decimals, whole, word in _PARTS.findall(_lower(name))])


def undecorated(name: str) -> str:
    """Without the folder, the file suffix, the quantity that a program adds, and the version of an Ensembl id."""
    return _DECORATION.sub("", _VERSION.sub("", name))


def _bare(name: str) -> str:
    return _parts(_R_PREFIX.sub("", undecorated(_lower(name))))


def _common_start(texts: Collection[str]) -> str:
    """Of whole words."""
    return re.sub(r"[^\W_]+$", "", commonprefix(list(texts)))  # noqa: RUF071 (these are no paths)


def _without_common_ends(texts: Collection[str]) -> Callable[[str], str]:
    """What all the names share, such as the folder and the aligner's suffix, tells none of them apart."""
    start, end = _common_start(texts), _common_start([text[::-1] for text in texts])[::-1]
    # Letters after the number, as in ctrl1fb, are a word of their own.
    if not end and all(tails := [re.search(r"(?<=\d)[^\W\d_]+$", text) for text in texts]):
        end = words.pop() if len(words := {tail[0] for tail in tails if tail}) == 1 else ""
    return lambda name: _bare(name.removeprefix(start).removesuffix(end))


_FOLDS: tuple[Callable[[str], str], ...] = (str, _lower, _parts, _bare)


@dataclass
class Matches:
    found: dict[str, str] = field(default_factory=dict)  # each name's id
    ambiguous: dict[str, list[str]] = field(default_factory=dict)  # names with the ids that they could have


def matched(names: Iterable[str], ids: Iterable[str], tolerant: bool = True) -> Matches:
    """One to one: two names that differ never get the same id."""
    left, spare = dict.fromkeys(filter(None, names)), dict.fromkeys(filter(None, ids))
    result, all_names, all_ids = Matches(), list(left), list(spare)

    def pair(of_names: dict[str, list[str]], of_ids: dict[str, list[str]]) -> None:
        for folded in filter(of_ids.__contains__, of_names):
            own, theirs = of_names[folded], of_ids[folded]
            if len(own) == len(theirs) == 1:
                result.found[own[0]] = theirs[0]
            else:
                result.ambiguous |= dict.fromkeys(own, theirs)
            for name in own:
                del left[name]
            for key in theirs:
                del spare[key]

    for fold in _FOLDS if tolerant else _FOLDS[:2]:
        if left and spare:
            pair(_by(fold, left), _by(fold, spare))
        if fold is _parts and left and spare:
            # Only a name that R could have written may have lost its signs.
            pair(_by(_lower, left), _by(_as_r_writes, spare))
            pair(_by(_as_r_writes, left), _by(_lower, spare))
    if tolerant and left and spare and min(len(all_names), len(all_ids)) >= _FEWEST_ALIKE:
        # Only one side at a time: WT_1 is not KO_1.
        pair(_by(_without_common_ends(all_names), left), _by(_bare, spare))
        pair(_by(_bare, left), _by(_without_common_ends(all_ids), spare))
    return result


def _by(fold: Callable[[str], str], texts: Iterable[str]) -> dict[str, list[str]]:
    found = defaultdict(list)
    for text in texts:
        found[fold(text)].append(text)
    found.pop("", None)
    return found
