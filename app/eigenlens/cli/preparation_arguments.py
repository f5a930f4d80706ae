"""The arguments of every command that prepares a table."""

import argparse

from eigenlens_engine.prepare.settings import Preparation


def add_preparation_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("preparing the table")
    group.add_argument("--missing", choices=["mean"], default="mean", help="what to do about missing values")


def preparation_from(arguments: argparse.Namespace) -> Preparation:
    return Preparation(missing=arguments.missing)
