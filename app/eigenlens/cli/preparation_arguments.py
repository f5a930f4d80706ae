"""The arguments of every command that prepares a table."""

import argparse
from dataclasses import replace
from typing import get_args

from eigenlens.cli.command import positive_integer
from eigenlens_engine.prepare.steps import STEPS, parse_step, step_of, usage
from eigenlens_engine.settings.preparation import FixedOrder, Marking, Missing, Normalisation, Preparation, Transform


def add_preparation_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("preparing the table")
    add = group.add_argument
    add("--missing", choices=get_args(Missing), default="mean", help="what to do about missing values (default: mean)")
    add("--normalise", choices=get_args(Normalisation), default="none", help="make the rows comparable")
    add("--transform", choices=get_args(Transform), default="none", help="apply this to every numeric feature")
    add("--most-variable", type=positive_integer, default=0, metavar="N", help="keep the N that vary most")
    add(
        "--step",
        action="append",
        default=[],
        metavar="NAME[:key=value,...]",
        help=f"repeat it for several, in their order. One of: {'; '.join(map(usage, STEPS))}",
    )
    for flag, what in (("--qc", "QC samples"), ("--blanks", "blanks")):
        told = f"set apart the {what}: the rows with these labels in this column, or else with the usual ones"
        add(flag, type=_marking, default=Marking(), metavar="COL[=LABEL,...]", help=told)


def _marking(text: str) -> Marking:
    column, _, labels = text.partition("=")
    return Marking(column.strip(), tuple(filter(None, map(str.strip, labels.split(",")))))


def preparation_from(arguments: argparse.Namespace) -> Preparation:
    given = list(map(parse_step, arguments.step))
    short = FixedOrder(arguments.missing, normalisation=arguments.normalise, transform=arguments.transform)
    # The short flags fill the gaps, so they wait for any step that looks at those.
    place = max((at for at, use in enumerate(given, 1) if step_of(use).gaps == "judges"), default=0)
    last = FixedOrder(most_variable=arguments.most_variable).steps
    steps = (*given[:place], *short.steps, *given[place:], *last)
    return replace(short.preparation, steps=steps, qc=arguments.qc, blanks=arguments.blanks)
