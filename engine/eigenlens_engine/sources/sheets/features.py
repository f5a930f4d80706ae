"""Better names for features. Each takes the place of the file's, which stays as the column's key."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from eigenlens_engine.core.dataset import Column, Dataset
from eigenlens_engine.core.notices import Fix, Notice, counted, listed
from eigenlens_engine.core.tables import ResultTable
from eigenlens_engine.formats.reading import quoted
from eigenlens_engine.sources.derived.columns import free_name
from eigenlens_engine.sources.sheets.keys import Link, texts_of
from eigenlens_engine.sources.sheets.spellings import matched

_LONGEST_NAME = 80
_MOST_DETAILS = 5
_NAMES = [
    re.compile(pattern, re.I)
    for pattern in (r"label|symbol", r"name|biochemical", r"^(metabolite|compound|gene|protein|species|taxon|title)s?$")
]
_DESCRIPTION = re.compile(r"descr|title|annotation|definition|question", re.I)
_NO_NAME = re.compile(r"unknown|unidentified|unassigned|null|none|n/?a|[-?\s]*", re.I)


def label_column(link: Link, chosen: str | None) -> Column | None:
    table = link.table
    if chosen is not None:
        return table.column(chosen) if chosen else None
    texts = [column for column in table.columns if column.kind in ("text", "category") and column is not link.key]
    named = (column for pattern in _NAMES for column in texts if pattern.search(column.name) and column.labels[1:])
    return next(named, None) or next((column for column in texts if 2 * len(column.labels) > table.n_samples), None)


def described(data: Dataset, link: Link, chosen: str | None) -> tuple[Dataset, list[Notice]]:
    """With the table's titles and descriptions. The first notice says what matched."""
    table, label = link.table, label_column(link, chosen)
    ids = texts_of(table, link.key)
    titles = texts_of(table, label) if label else [""] * len(ids)
    others = [column for column in table.columns if column is not link.key and column is not label]
    details = _details(table, [column for column in others if column.role != "id" or column.kind != "number"])
    rows = {key: row for row, key in reversed(list(enumerate(ids)))}
    matches = matched((column.name for column in data.features), rows)
    found = {name: rows[key] for name, key in matches.found.items()}
    columns = tuple(
        replace(column, title=titles[row] or (column.title if label else ""), about=details[row] or column.about)
        if (row := found.get(column.name)) is not None
        else column
        for column in data.columns
    )
    count = f"{len(found):,} of {counted(len(data.features), 'feature')}"
    text = f"{count} found in {table.name}, by {quoted(link.key.name)}"
    if label:
        text += f", and named by {quoted(label.name)}"
    elif offered := label_column(link, None):
        text += f". For the names in {quoted(offered.name)}, choose it on the Samples page or use --feature-info"
    notices = [Notice("features-named", f"{text}.")]
    if absent := [column.name for column in data.features if column.name not in found]:
        text = f"Not found in {table.name}, and still features under their old names: {listed([*map(quoted, absent)])}."
        # A few columns that a table of all the features lacks mostly describe the samples.
        fix = Fix("Use as annotations", roles=tuple((name, "annotation") for name in absent))
        notices.append(Notice("features-unnamed", text, fix=fix if 10 * len(absent) < len(found) else None))
    taken = set(matches.found.values())
    if twice := {quoted(key): 0 for row, key in enumerate(ids) if key in taken and titles[row] != titles[rows[key]]}:
        text = f"{listed(list(twice))}: {table.name} gives more than one name, and the first is used."
        notices.append(Notice("features-named-twice", text, "warning"))
    return replace(data, columns=columns), notices


def _details(table: Dataset, columns: list[Column]) -> list[str]:
    columns = sorted(columns, key=lambda column: (not _DESCRIPTION.search(column.name), column.kind == "number"))

    def lines_of(column: Column) -> list[str]:
        texts = texts_of(table, column)
        if column.kind == "number":
            texts = [f"{float(text):.7g}" if "." in text else text for text in texts]
        return [text and f"{column.name}: {text}" for text in texts]

    cells = map(lines_of, columns[:_MOST_DETAILS])
    return ["\n".join(filter(None, lines)) for lines in zip(*cells, strict=True)] or [""] * table.n_samples


def names_from_titles(data: Dataset) -> dict[str, str]:
    """By key. A title that several have, as isomers and probes of one gene do, is followed by the key."""
    titles = {
        column.name: title if len(title) <= _LONGEST_NAME else f"{title[: _LONGEST_NAME - 1]}…"
        for column in data.columns
        if (title := " ".join(column.title.split())) and title != column.name and not _NO_NAME.fullmatch(title)
    }
    counts = Counter([*titles.values(), *data.by_name] if titles else ())
    return {
        key: title if counts[title] == 1 else free_name(f"{title} ({key})", counts) for key, title in titles.items()
    }


def renamed(names: Mapping[str, str], data: Dataset) -> Dataset:
    if not names:
        return data
    columns = (replace(one, name=names[one.name], key=one.name) if one.name in names else one for one in data.columns)
    return replace(data, columns=tuple(columns))


def names_table(data: Dataset) -> ResultTable:
    """The features of which more is known than the file's name for them."""
    known = [column for column in data.columns if column.key or column.about]
    columns = [
        ("feature", [column.name for column in known]),
        ("in the file", [column.key or column.name for column in known]),
        ("description", [column.about.replace("\n", "; ") for column in known]),
    ]
    return ResultTable("Feature names", columns)
