"""The comparison of texts as tables and in words."""

from eigenlens_engine.export.tables import Cells, ResultTable, row_columns
from eigenlens_engine.extract.text.measures import MEASURES
from eigenlens_engine.extract.text.stages import lengths, word_table
from eigenlens_engine.extract.text.summary import class_words, text_classes
from eigenlens_engine.notices import counted
from eigenlens_engine.prepare.stages import table
from eigenlens_engine.stages import Run


def text_sentence(run: Run) -> str:
    classes, lists = text_classes(run), class_words(run)
    medians = sorted((group.quartiles["word count"][1], group.name) for group in classes)
    size = counted(sum(len(group.rows) for group in classes), "document")
    if len(classes) == 1:
        return f"{size}, with a median of {medians[0][0]:,g} words."
    (least, shortest), (most, longest) = medians[0], medians[-1]
    n_own, n_listed = sum(len(top.own) for top in lists), len({word for top in lists for word, _ in top.words})
    return (
        f"{size} in {len(classes):,} classes. The median text has {most:,g} words in {longest} and {least:,g} in "
        f"{shortest}. Of {counted(n_listed, 'top word')}, {n_own:,} {'is' if n_own == 1 else 'are'} in one list only."
    )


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


def features_table(run: Run) -> ResultTable:
    data, bag = table(run), word_table(run)
    described = row_columns(data)
    # A folder's lengths are among the annotations already.
    measured = [
        pair for pair in zip(MEASURES, lengths(run)[data.row_ids].T, strict=True) if pair[0] not in dict(described)
    ]
    words = zip((f"word: {word}" for word in bag.words), bag.values[data.row_ids].T, strict=True)
    return ResultTable("Text features", [*described, *measured, *words])


def tables(run: Run) -> list[ResultTable]:
    return [classes_table(run), top_words_table(run), features_table(run)]
