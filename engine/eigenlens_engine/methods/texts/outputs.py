"""The comparison of texts as tables and in words."""

import numpy as np

from eigenlens_engine.core.notices import counted, joined
from eigenlens_engine.core.tables import Cells, ResultTable, row_columns
from eigenlens_engine.methods.texts.summary import class_words, text_classes
from eigenlens_engine.prepare.stages import table
from eigenlens_engine.sources.texts.measures import MEASURES
from eigenlens_engine.sources.texts.stages import lengths, word_counts, word_table
from eigenlens_engine.stages import Run

_MOST_NAMED = 3


def lengths_sentence(run: Run) -> str:
    classes, measure = text_classes(run), run.read(lambda recipe: recipe.text.measure)
    size = counted(sum(len(group.rows) for group in classes), "document")
    size += f" in {len(classes):,} classes" if len(classes) > 1 else ""
    medians = [(group.quartiles[measure][1], group.name) for group in classes]
    medians = sorted((pair for pair in medians if not np.isnan(pair[0])), reverse=True)
    if not medians:
        return f"{size}, all without words."
    if len(medians) > _MOST_NAMED and medians[0][0] == medians[-1][0]:
        return f"{size}. The median {measure} is {round(medians[0][0], 2):,g} in each."
    shown = medians if len(medians) <= _MOST_NAMED else [medians[0], medians[-1]]
    parts = [f"{round(value, 2):,g}{f' in {name}' if len(classes) > 1 else ''}" for value, name in shown]
    found = f"is {', '.join(parts)}" if shown is medians else f"runs from {parts[1]} to {parts[0]}"
    return f"{size}. The median {measure} {found}."


def words_sentence(run: Run) -> str:
    lists = class_words(run)
    n_own, n_listed = sum(len(top.own) for top in lists), len({word for top in lists for word, _ in top.words})
    found = f"The texts use {counted(len(word_counts(run).words), 'different word')}."
    if len(lists) == 1:
        return found
    return f"{found} Of {counted(n_listed, 'top word')}, {n_own:,} {'is' if n_own == 1 else 'are'} in one list only."


def classes_table(run: Run) -> ResultTable:
    classes = text_classes(run)
    columns: list[tuple[str, Cells]] = [
        ("class", [group.name for group in classes]),
        ("documents", [len(group.rows) for group in classes]),
    ]
    for measure in MEASURES:
        for position, name in enumerate(("Q1", "median", "Q3")):
            columns.append((f"{measure} {name}", [float(group.quartiles[measure][position]) for group in classes]))
    return ResultTable("Text classes", columns)


def top_words_table(run: Run) -> ResultTable:
    rows = [
        (group.name, rank, word, count, "yes" if word in top.own else "no")
        for group, top in zip(text_classes(run), class_words(run), strict=True)
        for rank, (word, count) in enumerate(top.words, 1)
    ]
    names = ("class", "rank", "word", "count", "only in this list")
    return ResultTable("Top words", [(name, [row[place] for row in rows]) for place, name in enumerate(names)])


def own_words_table(run: Run) -> ResultTable:
    classes, _, words, counts, is_own = (np.array(cells) for _, cells in top_words_table(run).columns)
    own = np.flatnonzero(is_own.astype(str) == "yes")
    return ResultTable(
        "Words in one list only", [("word", words[own]), ("top word of", classes[own]), ("count", counts[own])]
    )


def features_table(run: Run) -> ResultTable:
    data, bag = table(run), word_table(run)
    described = row_columns(data)
    # A folder's lengths are among the annotations already.
    measured = [
        pair for pair in zip(MEASURES, lengths(run)[data.row_ids].T, strict=True) if pair[0] not in dict(described)
    ]
    words = zip((f"word: {word}" for word in bag.words), bag.values[data.row_ids].T, strict=True)
    return ResultTable("Text features", [*described, *measured, *words])


def medians_table(run: Run) -> ResultTable:
    return ResultTable("Text medians", [pair for pair in classes_table(run).columns if " Q" not in pair[0]])


def word_lists(run: Run) -> str:
    classes = text_classes(run)
    return "\n\n".join(
        f"{group.name}: {', '.join(f'{word} ({count:,})' for word, count in top.words) or 'no words'}"
        + (f"\n  in this list only: {', '.join(top.own)}" if top.own and len(classes) > 1 else "")
        for group, top in zip(classes, class_words(run), strict=True)
    )


def text_steps(run: Run) -> list[str]:
    settings = run.read(lambda recipe: recipe.text)
    cleaning = settings.cleaning
    removed = [name for name in ("headers", "quotes", "footers", "punctuation") if getattr(cleaning, name)]
    steps = [f"Only the texts in “{settings.part}” were used."] if settings.part else []
    if removed:
        steps.append(f"The texts were stripped of {joined(removed)}.")
    if cleaning.lower_case:
        steps.append("Words were counted in lower case.")
    weights = "TF-IDF weights" if settings.features == "tfidf" else "counts"
    words = f"the {weights} of up to {counted(settings.vocabulary, 'word')}"
    words += ", common English words aside" if settings.skip_common else ""
    return [*steps, f"Each text was described by {'its lengths' if settings.features == 'lengths' else words}."]
