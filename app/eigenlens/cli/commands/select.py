"""Pick the few features that matter for a target, and score the choice honestly."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path
from typing import get_args

from eigenlens.cli.command import positive_integer
from eigenlens.cli.method_command import add_usual_arguments, method_command, usual_recipe
from eigenlens_engine.core.errors import SettingsError
from eigenlens_engine.methods.selection.intervals import intervals
from eigenlens_engine.methods.selection.method import METHOD
from eigenlens_engine.methods.selection.offered import coded
from eigenlens_engine.methods.selection.stages import search_cost
from eigenlens_engine.recipe import Recipe
from eigenlens_engine.settings.selection import (
    CriterionName,
    Estimator,
    Measure,
    Method,
    ModelRanking,
    MrmrForm,
    Relevance,
    SearchSettings,
    SelectionSettings,
    ShiftSettings,
    Strategy,
    ValidationSettings,
)
from eigenlens_engine.settings.source import Source
from eigenlens_engine.stages import Run

_LONG_SECONDS = 10
_OWN_FLAGS = {
    ("relevance", "check"): ("mrmr",),
    ("criterion", "shortlist"): get_args(Strategy),
    ("components",): ("vip",),
}


def _add_arguments(parser: argparse.ArgumentParser) -> None:
    add_usual_arguments(parser)
    add = parser.add_argument_group("picking").add_argument
    add("--method", choices=get_args(Method), default="mrmr", help="default: mrmr")
    add("-k", type=positive_integer, default=10, metavar="K", help="how many features to pick (default: 10)")
    add("--force-in", metavar="COL", action="append", default=[], help="always pick this feature; repeatable")
    add("--force-out", metavar="COL", action="append", default=[], help="never pick this feature; repeatable")
    add("--relevance", choices=get_args(Relevance), help="for mrmr (default: f)")
    add("--criterion", choices=get_args(CriterionName), help="for a search (default: linear, LDA or least squares)")
    add("--shortlist", type=positive_integer, metavar="N", help="for a search: only the N features of highest F")
    add("--components", type=positive_integer, metavar="N", help="for vip: of its PLS model (default: 2)")
    add("--intervals", type=positive_integer, metavar="N", help="for a spectrum: also choose among N intervals of it")
    add = parser.add_argument_group("validating").add_argument
    add("--estimator", choices=get_args(Estimator), default="linear", help="default: linear, LDA or least squares")
    add("--folds", type=positive_integer, default=5, metavar="N", help="default: 5")
    add("--repeats", type=positive_integer, default=1, metavar="N", help="deal the folds N times (default: 1)")
    add("--seed", type=_seed, default=0, metavar="N", help="for the folds and the permutations (default: 0)")
    add("--permutations", type=positive_integer, metavar="N", help="test the score against N shuffled targets")
    add = parser.add_argument_group("simulated against observed").add_mutually_exclusive_group().add_argument
    add("--against", type=Path, metavar="FILE", help="compare each feature's distribution with that in this file")
    add("--source-column", metavar="COL", help="the same, between the rows that this column marks")


def _seed(text: str) -> int:
    if not text.isdecimal() or int(text) >= 2**32:
        raise argparse.ArgumentTypeError(f"“{text}” is not a whole number from 0 to {2**32 - 1}")
    return int(text)


def _recipe(arguments: argparse.Namespace) -> Recipe:
    method = arguments.method
    for flags, methods in _OWN_FLAGS.items():
        if method not in methods and (given := [flag for flag in flags if getattr(arguments, flag)]):
            raise SettingsError(f"--{given[0]} goes with --method {' or '.join(methods)}, not with {method}.")
    if both := set(arguments.force_in) & set(arguments.force_out):
        raise SettingsError(f"“{min(both)}” cannot be forced both in and out.")
    second = Source(paths=(str(arguments.against.absolute()),)) if arguments.against else None
    settings = SelectionSettings(
        method,
        arguments.k,
        tuple(arguments.force_in),
        tuple(arguments.force_out),
        measure=method if method in get_args(Measure) else "f",
        form=method if method in get_args(MrmrForm) else "mrmr",
        strategy=method if method in get_args(Strategy) else "forward",
        model=method if method in get_args(ModelRanking) else "vip",
        components=arguments.components or SelectionSettings.components,
        intervals=arguments.intervals or SelectionSettings.intervals,
        relevance=arguments.relevance or "f",
        search=SearchSettings(arguments.criterion or "linear", arguments.shortlist),
        validation=ValidationSettings(
            arguments.estimator,
            arguments.folds,
            arguments.seed,
            arguments.permutations or ValidationSettings.permutations,
            arguments.repeats,
        ),
        shift=ShiftSettings(second, arguments.source_column),
    )
    return replace(usual_recipe(arguments), selection=settings)


def _check(run: Run, arguments: argparse.Namespace) -> None:
    data = coded(run).data
    for name in (*arguments.force_in, *arguments.force_out):
        data.column(name)  # refuses a misspelt name
    if arguments.intervals:
        intervals(run)  # refuses what is no spectrum
    if arguments.method in get_args(Strategy):
        (cost := search_cost(run, arguments.method)).check()
        if cost.seconds > _LONG_SECONDS:
            print(cost, file=sys.stderr, flush=True)


COMMAND = method_command(METHOD, _add_arguments, _recipe, _check)
