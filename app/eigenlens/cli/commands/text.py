"""Compare classes of texts by their lengths and most frequent words, and turn them into a table."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import get_args

from eigenlens.cli.command import positive_integer
from eigenlens.cli.method_command import method_command
from eigenlens.cli.table_arguments import add_table_arguments, table_recipe
from eigenlens_engine.core.errors import SettingsError
from eigenlens_engine.methods.texts.method import METHOD
from eigenlens_engine.recipe import Recipe
from eigenlens_engine.settings.texts import Cleaning, Features, TextSettings
from eigenlens_engine.sources.identify import source_for

_USUAL = TextSettings()
_SWITCHES = {
    "--strip-headers": "drop the “From: ...” lines that open a mail",
    "--strip-quotes": "drop quoted lines and the lines that introduce them",
    "--strip-footers": "drop the last block, after an empty line or a line of dashes",
    "--keep-punctuation": "count “word,” and “word” apart",
    "--keep-case": "count “Word” and “word” apart",
}
_COUNTS = {
    "--top": (_USUAL.n_top, "how many words to list for each class"),
    "--min-length": (_USUAL.min_length, "the fewest characters of a listed word"),
    "--vocabulary": (_USUAL.vocabulary, "how many words become columns of the features table"),
}


def _add_arguments(parser: argparse.ArgumentParser) -> None:
    add_table_arguments(parser)
    parser.description = f"{__doc__} FILE is a folder, zip or tar with a subfolder for each class, or else a table."
    group = parser.add_argument_group("the texts")
    group.add_argument("--part", default="", metavar="NAME", help="a folder above the class folders, such as train")
    group.add_argument("--column", metavar="COL", help="the column of a table that holds the texts")
    for flag, meaning in _SWITCHES.items():
        group.add_argument(flag, action="store_true", help=meaning)
    for flag, (usual, meaning) in _COUNTS.items():
        group.add_argument(
            flag, type=positive_integer, default=usual, metavar="N", help=f"{meaning} (default: {usual})"
        )
    group.add_argument(
        "--features", choices=get_args(Features), default=_USUAL.features, help="for --out (default: %(default)s)"
    )


def _recipe(arguments: argparse.Namespace) -> Recipe:
    cleaning = Cleaning(
        headers=arguments.strip_headers,
        quotes=arguments.strip_quotes,
        footers=arguments.strip_footers,
        punctuation=not arguments.keep_punctuation,
        lower_case=not arguments.keep_case,
    )
    settings = TextSettings(
        column=arguments.column,
        part=arguments.part,
        cleaning=cleaning,
        min_length=arguments.min_length,
        n_top=arguments.top,
        features=arguments.features,
        vocabulary=arguments.vocabulary,
    )
    recipe = replace(table_recipe(arguments), text=settings)
    source = source_for(arguments.files)
    if source.kind == "table" and not _are_documents(arguments):
        if arguments.part:
            raise SettingsError("--part chooses a folder of texts, but this is a table.")
        return recipe
    if arguments.column is not None:
        raise SettingsError("--column chooses a column of a table, but this is a folder or archive.")
    return replace(recipe, source=replace(source, kind="texts"))


def _are_documents(arguments: argparse.Namespace) -> bool:
    """Loose .txt files are tables elsewhere, but texts here unless a column is named."""
    files: list[Path] = arguments.files
    return arguments.column is None and all(
        path.is_dir() or path.suffix.lower() in ("", ".txt", ".md") for path in files
    )


COMMAND = method_command(METHOD, _add_arguments, _recipe)
