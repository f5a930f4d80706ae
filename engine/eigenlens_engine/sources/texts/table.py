"""Texts as a table for the other tabs."""

from dataclasses import replace

import numpy as np

from eigenlens_engine.core.dataset import Column, Dataset, Groups, Role, build_dataset
from eigenlens_engine.core.errors import SettingsError
from eigenlens_engine.core.notices import listed
from eigenlens_engine.settings.texts import PART_COLUMN
from eigenlens_engine.sources.current import open_source
from eigenlens_engine.sources.texts.measures import MEASURES
from eigenlens_engine.sources.texts.stages import documents, lengths, table_of_texts, text_column, word_table
from eigenlens_engine.stages import Run


def text_table(run: Run) -> Dataset:
    """A row for each document of a folder or archive."""
    found = documents(run)
    classes, parts = _groups([one.label for one in found]), _groups([one.part for one in found])
    described = build_dataset(
        open_source(run).title,
        np.empty((len(found), 0)),
        [],
        identifier=("document", Groups(np.arange(len(found)), [one.name for one in found])),
        target=("class", classes) if classes.labels else None,
        annotations=[(PART_COLUMN, parts)] if len(parts.labels) > 1 else [],
    )
    return _with_features(run, described, "", "word")


def with_text_features(run: Run, data: Dataset) -> Dataset:
    """The source's table, with the features of its text column if one was chosen."""
    if open_source(run).kind != "table" or run.read(lambda recipe: recipe.text.column) is None:
        return data
    source, data = text_column(run), table_of_texts(run)
    columns = (
        replace(column, role="annotation") if column.name == source.name and column.role == "feature" else column
        for column in data.columns
    )
    return _with_features(run, replace(data, columns=tuple(columns)), f"{source.name} ", source.name)


def _groups(names: list[str]) -> Groups:
    codes = {name: code for code, name in enumerate(dict.fromkeys(filter(None, names)))}
    return Groups(np.array([codes.get(name, -1) for name in names]), tuple(codes))


def _with_features(run: Run, data: Dataset, length_prefix: str, word_prefix: str) -> Dataset:
    """Beside words the lengths are only annotations: they would otherwise dominate the small weights."""
    bag = word_table(run)
    roles: dict[str, Role] = {
        f"{length_prefix}{measure}": "annotation" if bag.words else "feature" for measure in MEASURES
    }
    roles |= dict.fromkeys((f"{word_prefix}: {word}" for word in bag.words), "feature")
    if taken := [name for name in roles if name in data.by_name]:
        raise SettingsError(f"The table already has {listed(taken)}. Rename that in the file to add the text features.")
    first = data.numbers.shape[1]
    added = (Column(name, "number", slot, role) for slot, (name, role) in enumerate(roles.items(), first))
    return replace(data, columns=(*data.columns, *added), numbers=np.hstack([data.numbers, lengths(run), bag.values]))
