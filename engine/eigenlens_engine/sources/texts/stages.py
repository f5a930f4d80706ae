"""The stages from the texts of a folder or of a column to their numbers. Each has a row for every row of the source."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.dataset import Column, Dataset
from eigenlens_engine.core.errors import DataError, SettingsError
from eigenlens_engine.core.notices import Fix, Notice, counted, listed
from eigenlens_engine.formats.guess.prose import prose_column
from eigenlens_engine.settings.texts import Cleaning
from eigenlens_engine.sources.current import check_unchanged, open_source
from eigenlens_engine.sources.loading import source_table
from eigenlens_engine.sources.texts.cleaning import body_of, has_header
from eigenlens_engine.sources.texts.corpus import Corpus, Document, read_corpus
from eigenlens_engine.sources.texts.made_up import made_up_corpus
from eigenlens_engine.sources.texts.measures import WordCounts, bag_of_words, count_words, lengths_of, watched
from eigenlens_engine.stages import Run, source_stage, stage


@dataclass(frozen=True, eq=False)
class WordTable:
    words: list[str]
    values: Floats


@source_stage
def corpus(run: Run) -> Corpus:
    source = open_source(run)
    found = (
        made_up_corpus(source.sample)
        if source.sample
        else read_corpus([Path(path) for path in source.paths], run.progress)
    )
    check_unchanged(source)
    return found


@stage
def documents(run: Run) -> tuple[Document, ...]:
    """Those of the chosen part."""
    everything, part = corpus(run), run.read(lambda recipe: recipe.text.part)
    parts = everything.parts
    if part and part not in parts:
        there = f"Its parts are {listed(list(parts))}." if parts else "It has no folders above the class folders."
        fix = Fix("Use all texts", (("text.part", ""),))
        raise SettingsError(f"{open_source(run).title} has no part “{part}”. {there}", fix=fix)
    if parts and not part:
        largest = max(parts, key=parts.__getitem__)
        sizes = listed([f"{name} ({count:,})" for name, count in parts.items()])
        text = f"The parts {sizes} are mixed. Choose one on the Texts page, or give the text command --part {largest}."
        fix = Fix(f"Use only {largest}", (("text.part", largest),))
        run.note(Notice("parts-mixed", text, "warning", fix))
    return tuple(document for document in everything.documents if not part or document.part == part)


def table_of_texts(run: Run) -> Dataset:
    """The source's table. Once a column is chosen, the reader's advice to choose one is dropped."""
    data = source_table(run)
    if run.read(lambda recipe: recipe.text.column) is None:
        return data
    run.retract(lambda notice: notice.code == "texts-only")
    return replace(data, notices=tuple(notice for notice in data.notices if notice.code != "texts-only"))


@stage
def text_column(run: Run) -> Column:
    """The chosen column of a table, or else the one that reads like prose."""
    data, name = table_of_texts(run), run.read(lambda recipe: recipe.text.column)
    if name is not None:
        if data.column(name).kind == "number":
            raise SettingsError(f"The column “{name}” holds numbers, not texts. Choose another.")
        return data.column(name)
    if (column := prose_column(data)) is None:
        raise DataError(
            f"No column of {data.name} looks like texts. Choose one (--column), "
            "or open a folder or zip of text files with a subfolder for each class."
        )
    name = column.name
    fix = Fix("Add its features to the table", (("text.column", name),))
    if not any(notice.code == "texts-only" for notice in data.notices):  # which says the same
        run.note(Notice("text-column-guessed", f"The texts are taken from the column “{name}”.", fix=fix))
    return column


@stage
def raw_texts(run: Run) -> list[str]:
    if open_source(run).kind == "texts":
        return [document.text for document in documents(run)]
    column = text_column(run)
    labels = [*column.labels, ""]  # code -1, for missing, picks the blank at the end
    return [labels[code] for code in table_of_texts(run).codes[:, column.slot].tolist()]


@stage
def text_bytes(run: Run) -> int:
    return sum(len(text.encode(errors="replace")) for text in raw_texts(run))


@stage
def bodies(run: Run) -> list[str]:
    texts = raw_texts(run)
    headers, quotes, footers = run.read(
        lambda recipe: (recipe.text.cleaning.headers, recipe.text.cleaning.quotes, recipe.text.cleaning.footers)
    )
    if not headers and 2 * sum(map(has_header, texts)) > len(texts):
        text = "Most texts start with a mail header, whose names and addresses can give the class away."
        changes = tuple((f"text.cleaning.{switch}", True) for switch in ("headers", "quotes", "footers"))
        run.note(Notice("headers-kept", text, "warning", Fix("Strip headers, quotes and footers", changes)))
    cleaning = Cleaning(headers, quotes, footers)
    return [body_of(text, cleaning) for text in watched(texts, run.progress, "Cleaning texts")]


@stage
def lengths(run: Run) -> Floats:
    found = lengths_of(bodies(run), run.read(lambda recipe: recipe.text.cleaning), run.progress)
    if n_empty := int(np.sum(found[:, 0] == 0)):
        text = f"{counted(n_empty, 'document')} without words: kept, with a word count of 0 and no mean word length."
        run.note(Notice("empty-documents", text))
    return found


@stage
def word_counts(run: Run) -> WordCounts:
    return count_words(bodies(run), run.read(lambda recipe: recipe.text.cleaning), run.progress)


@stage
def word_table(run: Run) -> WordTable:
    """The words that become features: none if only lengths are wanted."""
    kind = run.read(lambda recipe: recipe.text.features)
    if kind == "lengths":
        return WordTable([], np.empty((len(bodies(run)), 0)))
    size, skip_common = run.read(lambda recipe: (recipe.text.vocabulary, recipe.text.skip_common))
    if size < 1:
        raise SettingsError(f"The table needs at least one word, not {size}.")
    table = WordTable(*bag_of_words(word_counts(run), size, skip_common=skip_common, tfidf=kind == "tfidf"))
    if not table.words:
        run.note(Notice("no-vocabulary", "No word is left for the table, so its features are the lengths.", "warning"))
    return table
