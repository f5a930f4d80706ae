"""The arguments that add a sample sheet, or the names of the features."""

import argparse
from dataclasses import replace
from pathlib import Path

from eigenlens_engine.core.errors import SettingsError
from eigenlens_engine.recipe import Recipe
from eigenlens_engine.settings.source import Source
from eigenlens_engine.settings.study import Sheet, Study


def add_sheet_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("sample sheet and feature names (joined by id)").add_argument
    add("--samples", type=Path, metavar="FILE", help="a table with a row for each sample")
    add("--samples-sheet", metavar="NAME", help="that table's sheet, in --samples or else in the data's workbook")
    add("--samples-by-position", action="store_true", help="it has no ids, and is in the order of the data")
    add("--feature-info", type=Path, metavar="FILE", help="a table of names and descriptions, a row for each feature")


def with_sheet_arguments(recipe: Recipe, arguments: argparse.Namespace) -> Recipe:
    from eigenlens_engine.sources.sheets.finding import with_sheets

    source = recipe.source
    assert source

    def file(path: Path | None) -> Source | None:
        paths = (str(path.absolute()),) if path else source.paths
        return None if paths == source.paths else Source(paths=paths)

    has_sheet = arguments.samples or arguments.samples_sheet
    given = Study(
        Sheet(file(arguments.samples), arguments.samples_sheet) if has_sheet else None,
        Sheet(file(arguments.feature_info)) if arguments.feature_info else None,
    )
    matrix, study = with_sheets(source, given)
    if not given.features and study.features and not study.features.source:
        # Programs read a command's results by the names in the file, so those change only when asked to.
        study = replace(study, features=replace(study.features, label=""))
    if arguments.samples_by_position:
        if not study.samples:
            raise SettingsError("--samples-by-position needs --samples FILE or --samples-sheet NAME.")
        study = replace(study, samples=replace(study.samples, by_position=True))
    return replace(recipe, source=matrix, study=study)
