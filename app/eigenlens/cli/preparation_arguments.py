"""The arguments of every command that prepares a table."""

import argparse
from typing import get_args

from eigenlens.cli.command import positive_integer
from eigenlens_engine.settings.preparation import Missing, Normalisation, Preparation, Transform


def add_preparation_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("preparing the table")
    add = group.add_argument
    add("--missing", choices=get_args(Missing), default="mean", help="what to do about missing values (default: mean)")
    add("--normalise", choices=get_args(Normalisation), default="none", help="make the rows comparable")
    add("--transform", choices=get_args(Transform), default="none", help="apply this to every numeric feature")
    add("--most-variable", type=positive_integer, default=0, metavar="N", help="keep the N that vary most")


def preparation_from(arguments: argparse.Namespace) -> Preparation:
    return Preparation(
        missing=arguments.missing,
        normalisation=arguments.normalise,
        transform=arguments.transform,
        most_variable=arguments.most_variable,
    )
