"""The stages that add to a source's table what is known of its samples and features."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from eigenlens_engine.core.dataset import Column, Dataset
from eigenlens_engine.core.errors import DataError, EigenlensError, SettingsError
from eigenlens_engine.core.notices import Fix, Notice, counted, listed
from eigenlens_engine.core.progress import Progress
from eigenlens_engine.core.rows import Rows
from eigenlens_engine.formats.parsing.resolved import ReadTable
from eigenlens_engine.formats.reading import option_fix, quoted
from eigenlens_engine.settings.naming import Naming
from eigenlens_engine.settings.source import Source
from eigenlens_engine.settings.study import ResolvedSheet, Sheet, Study
from eigenlens_engine.sources.current import open_source
from eigenlens_engine.sources.loading import source_rows, source_table
from eigenlens_engine.sources.sheets.features import described, label_column, names_from_titles, renamed
from eigenlens_engine.sources.sheets.groups import with_classes, with_groups
from eigenlens_engine.sources.sheets.keys import Link, feature_link, row_link, texts_of
from eigenlens_engine.sources.sheets.reading import as_stored, is_transposed, linked, sheet_names, stored_for
from eigenlens_engine.sources.sheets.samples import Join, join_notices, join_of
from eigenlens_engine.stages import Run, stage

_REMOVE_SAMPLES = Fix("Remove the sample sheet", (("study.samples", None),))
_REMOVE_FEATURES = Fix("Remove the feature names", (("study.features", None),))


@dataclass(frozen=True, eq=False)
class FeatureNames:
    data: Dataset  # with the descriptions, and still by key
    names: dict[str, str]  # by key
    link: Link | None
    notices: Sequence[Notice]


@stage
def sample_sheet(run: Run) -> tuple[Dataset, Link | None] | None:
    """The sheet, even if it matches nothing."""
    if not (sheet := run.read(lambda recipe: recipe.study.samples)):
        return None
    data = source_table(run)
    try:
        if stored := stored_for(sheet, data):
            table = as_stored(sheet.source or open_source(run), stored.reading, run.progress)
            return table, row_link(data, table, stored.key, stored.own) if stored.key else None
        return linked(sheet, open_source(run), data, partial(row_link, data, key=sheet.key), run.progress)
    except EigenlensError as error:
        raise DataError(f"The sample sheet cannot be read. {error}", fix=_REMOVE_SAMPLES) from None


@stage
def sample_join(run: Run) -> Join | None:
    sheet, found = run.read(lambda recipe: recipe.study.samples), sample_sheet(run)
    if not sheet or not found:
        return None
    rows, (table, link) = source_rows(run), found
    data = rows.sample
    if sheet.by_position and (count := rows.count(run.progress)) != table.n_samples:
        raise DataError(
            f"The {counted(count, 'sample')} cannot be joined by position to the "
            f"{counted(table.n_samples, 'row')} of {table.name}.",
            fix=Fix("Join by id", (("study.samples.by_position", False),)),
        )
    if not sheet.by_position and not link:
        raise _no_match(data, table, sheet)
    try:
        stored = stored_for(sheet, data)
        join = join_of(
            data, table, None if sheet.by_position else link, sheet.source is None, stored.taken if stored else None
        )
    except DataError as error:
        raise DataError(str(error), fix=_REMOVE_SAMPLES) from None
    run.note(*join_notices(join, data, rows.is_one_chunk))
    return join


def _no_match(data: Dataset, table: Dataset, sheet: Sheet) -> DataError:
    if (link := feature_link(data, table, sheet.key)) and link.share >= 0.5:
        text = f"The ids in {table.name} are those of the features of {data.name}, and not of its samples."
        fix = option_fix("Swap samples and features", transpose=not is_transposed(data))
        return DataError(f"{text} Swap the two (--transpose), or add it as feature names (--feature-info).", fix=fix)
    key = table.column(sheet.key) if sheet.key else table.identifier or table.columns[0]
    own = f"has {_examples(texts_of(data, data.identifier))}" if data.identifier else "has no column of ids"
    text = (
        f"No id in {table.name} matches a sample. Its {quoted(key.name)} has {_examples(texts_of(table, key))}, and "
        f"{data.name} {own}. Give both the same ids"
    )
    if table.n_samples != data.n_samples:
        return DataError(f"{text}.", fix=_REMOVE_SAMPLES)
    fix = Fix("Join by position", (("study.samples.by_position", True),))
    return DataError(f"{text}, or join by position if the rows are in the same order (--samples-by-position).", fix=fix)


def _examples(names: Sequence[str]) -> str:
    return listed([quoted(name) for name in names], 2)


@stage
def feature_names(run: Run) -> FeatureNames:
    data, sheet, link = source_table(run), run.read(lambda recipe: recipe.study.features), None
    notices: Sequence[Notice] = ()
    if sheet:
        try:
            if stored := stored_for(sheet, data):
                table = as_stored(sheet.source or open_source(run), stored.reading, run.progress)
                link = feature_link(data, table, stored.key)
            else:
                guess = partial(feature_link, data, key=sheet.key)
                table, link = linked(sheet, open_source(run), data, guess, run.progress)
            if not link:
                names = _examples([column.name for column in data.features])
                raise DataError(f"No column of {table.name} holds the features of {data.name}, which are {names}.")
            data, notices = described(data, link, stored.taken if stored else sheet.label)
        except EigenlensError as error:
            raise DataError(f"The features cannot be named. {error}", fix=_REMOVE_FEATURES) from None
    return FeatureNames(data, names_from_titles(data), link, notices)


@stage
def joined_rows(run: Run) -> Rows[Dataset]:
    rows, found = source_rows(run), feature_names(run)
    if found.link:
        rows = rows.map(_as_it_is, found.data)
    if join := sample_join(run):
        rows = rows.map(join)
    names = _free_names(run)
    return rows.map(partial(renamed, names)) if names else rows


def _as_it_is(chunk: Dataset) -> Dataset:
    return chunk


def _free_names(run: Run) -> dict[str, str]:
    """A sheet of samples may have a column with the name of a feature, such as glucose."""
    join = sample_join(run)
    taken = {name for _, name, _ in join.columns} if join else set()
    return {key: f"{name} ({key})" if name in taken else name for key, name in feature_names(run).names.items()}


@stage
def grouped_rows(run: Run) -> Rows[Dataset]:
    """With the classes still as they were read or typed."""
    rows, groups = joined_rows(run), run.read(lambda recipe: recipe.study.groups)
    for group in groups:
        others = tuple(other for other in groups if other is not group)
        fix = Fix("Remove the groups", (("study.groups", others),))
        needed = [group.by, group.split.column if group.split else ""]
        if absent := [name for name in needed if name and name not in rows.sample.by_name]:
            raise SettingsError(f"{quoted(group.name)} was made from {quoted(absent[0])}, which is gone.", fix=fix)
        if group.typed and not group.by and group.n_rows != rows.count(run.progress):
            raise SettingsError(f"The labels in {quoted(group.name)} were typed for other rows.", fix=fix)
        rows = rows.map(partial(with_groups, [group]))
    return rows


@stage
def study_rows(run: Run) -> Rows[Dataset]:
    """The source's rows with the sheet's columns, the user's groups, and every name as it is to be shown."""
    rows, classes = grouped_rows(run), run.read(lambda recipe: recipe.study.classes)
    return rows.map(partial(with_classes, classes)) if classes else rows


def resolved_study(run: Run) -> Study:
    """What a project stores: the sheets with all that was guessed in joining them."""

    def resolved(sheet: Sheet, table: Dataset, link: Link | None, taken: Column | None) -> Sheet:
        assert isinstance(table, ReadTable)
        key, own = (link.key.name, link.own) if link else ("", "")
        return replace(
            sheet, resolved=ResolvedSheet(sheet.choices, table.reading, key, own, taken.name if taken else "")
        )

    study = run.read(lambda recipe: recipe.study)
    if study.samples and (join := sample_join(run)):
        target = next((column for column, _, role in join.columns if role == "target"), None)
        study = replace(study, samples=resolved(study.samples, join.table, join.link, target))
    if study.features and (link := feature_names(run).link):
        stored = stored_for(study.features, source_table(run))
        label = label_column(link, stored.taken if stored else study.features.label)
        study = replace(study, features=resolved(study.features, link.table, link, label))
    return study


def adds_to_source(run: Run) -> bool:
    return study_rows(run).sample is not source_table(run)


def naming_of(run: Run) -> Naming:
    """Labels that were typed belong to the fitted rows alone."""
    study = run.read(lambda recipe: recipe.study)
    splits = tuple(replace(group, typed=(), by="", n_rows=0) for group in study.groups if group.split)
    return Naming(tuple(_free_names(run).items()), splits, study.classes)


def named_alike(data: Dataset, source: Source, sheet: Sheet | None, naming: Naming, progress: Progress) -> Dataset:
    """New rows, with their sheet if it knows them, and called as the fitted ones were."""
    if sheet and not sheet.by_position and (sheet.source or sheet.sheet in sheet_names(source)):
        table, link = linked(sheet, source, data, partial(row_link, data, key=sheet.key), progress)
        if link:
            join = join_of(data, table, link, keeps_target=True)
            notices = [one for one in join_notices(join, data, True) if one.code != "sheet-spare-rows"]
            data = replace(join(data), notices=(*data.notices, *notices))
    data = renamed({key: name for key, name in naming.features if name not in data.by_name}, data)
    splits = [group for group in naming.groups if group.split and group.split.column in data.by_name]
    return with_classes(naming.classes, with_groups(splits, data))


def study_sentences(run: Run) -> list[str]:
    """For the methods text."""
    study, join, link = run.read(lambda recipe: recipe.study), sample_join(run), feature_names(run).link
    sentences = []
    if join:
        how = f"by {quoted(join.link.key.name)}" if join.link else "by position"
        sentences.append(f"The samples were matched to {join.table.name} {how}.")
    if link:
        sentences.append(f"The features were named from {link.table.name}.")
    for group in study.groups:
        typed = "computed from the features" if group.from_values else "assigned by the user"
        ways = ["taken from the sample names"] * bool(group.split) + [typed] * bool(group.typed)
        sentences.append(f"Labels in {quoted(group.name)} were {' and '.join(ways)}.")
    for choice in study.classes:
        if changed := [f"{quoted(old)} as {quoted(new)}" for old, new in choice.names if old != new]:
            sentences.append(f"Classes of {quoted(choice.column)} were relabelled: {listed(changed, 10)}.")
    return sentences
