"""What the files' names and folders say of each sample: its name, its class, and whose replicate it is."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

SAMPLE, CLASS, SPECIMEN, REPLICATE = "sample", "class", "specimen", "replicate"

_MOST_CLASSES = 20
_MOST_NUMBERED_CLASSES = 4  # more of S1, S2 ... are specimens
_SUFFIXES = re.compile(r"(?i)([._](counts?|htseq|genes\.results|ReadsPerGene\.out|quant))*\.[a-z]\w{0,7}(\.gz)?$")
_REPLICATE = re.compile(r"(?i)(?:[ _.-]+|(?<=\d))(?:rep(?:l|licate)?|r|scan|meas|shot)[ _.-]?(\d{1,3})$")
_OPUS_NUMBER = re.compile(r"\.(\d+)$")
_DESIGN = re.compile(r"(?i)(train(ing)?|test|cal(ibration)?|val(idation)?|batch|day|run|plate|session)?[\d _.-]*")


def stem_of(path: Path) -> str:
    """OPUS numbers its measurements in the suffix, which therefore stays."""
    return _SUFFIXES.sub("", path.name) or path.name


def described(paths: Sequence[Path]) -> dict[str, list[str]]:
    """Columns with a label for each file. Only `SAMPLE` is always there."""
    stems, levels = [stem_of(path) for path in paths], _folder_levels(paths)
    if levels and len(set(stems)) == 1 and len(set(levels[-1])) == len(paths):
        stems = levels.pop()  # such as S1/quant.sf
    names = stems
    for level in reversed(levels):
        if len(set(names)) < len(names):
            names = [f"{folder}_{name}".lstrip("_") for folder, name in zip(level, names, strict=True)]
    columns = {SAMPLE: names if len(set(names)) == len(names) else [path.name for path in paths]}

    specimens = stems
    groups = [level for level in levels if len(set(level)) < len(paths)]
    kinds = [level for level in groups if not all(_DESIGN.fullmatch(name) and not name.isdigit() for name in level)]
    if len(kinds) > 1 or (kinds and _are_specimens(kinds[0])):
        specimens = kinds.pop()
        above = kinds[-1] if kinds and len(set(zip(kinds[-1], specimens, strict=True))) > len(set(specimens)) else None
        columns[SPECIMEN] = list(map("_".join, zip(above, specimens, strict=True))) if above else specimens
    else:
        mark = _OPUS_NUMBER if all(_OPUS_NUMBER.search(path.name) for path in paths) else _REPLICATE
        bare = [mark.sub("", name) for name in names]
        if 1 < len(set(bare)) < len(paths):
            specimens = [mark.sub("", stem) for stem in stems]
            columns[SPECIMEN] = bare
            columns[REPLICATE] = [found[1] if (found := mark.search(name)) else "" for name in names]
    if classes := kinds[0] if kinds else next(filter(_are_classes, _name_parts(specimens)), None):
        columns[CLASS] = classes
    others = [level for level in groups if not any(level is each for each in (classes, specimens))]
    return columns | {"folder" + (f" {at}" if at > 1 else ""): level for at, level in enumerate(others, 1)}


def _folder_levels(paths: Sequence[Path]) -> list[list[str]]:
    """From the top, each level of folders in which the files differ."""
    folders = [path.parts[:-1] for path in paths]
    levels = ([parts[at] if at < len(parts) else "" for parts in folders] for at in range(max(map(len, folders))))
    return [level for level in levels if len(set(level)) > 1]


def _are_specimens(folders: Sequence[str]) -> bool:
    names = set(folders)
    is_numbered = all(re.search(r"\d", name) for name in names)
    return len(names) > (_MOST_NUMBERED_CLASSES if is_numbered else _MOST_CLASSES) and len(folders) <= 10 * len(names)


def _name_parts(names: Sequence[str]) -> Iterator[list[str]]:
    """The likely ones first: all before a last number, then each word without its number, then with it."""
    before = [re.sub(r"[ _.#(-]*\d+[a-z)]?([ _.-]+\d+)*$", "", name) for name in names]
    if not any(re.search(r"\d", name) for name in before):
        yield before
    words = [re.split(r"[ _.-]+", name) for name in names]
    for at in range(min(map(len, words))):
        own = [each[at] for each in words]
        # A last letter tells replicates apart.
        if at == 0 or any(len(each[at]) > 1 or len(each) > at + 1 for each in words):
            yield [word.rstrip("0123456789") for word in own]
            if len(set(own)) <= _MOST_NUMBERED_CLASSES and not any(_REPLICATE.match(f"_{word}") for word in own):
                yield own


def _are_classes(labels: list[str]) -> bool:
    sizes = Counter(labels)
    is_worded = all(re.search(r"[^\W\d]", label) for label in sizes) and not all(map(_DESIGN.fullmatch, sizes))
    n_shared = sum(size > 1 for size in sizes.values())
    return is_worded and len(sizes) <= _MOST_CLASSES and n_shared >= max(2, 0.6 * len(sizes))
