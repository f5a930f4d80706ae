"""Pick the few features that matter for a target, and score the choice honestly."""

import argparse
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import get_args

from eigenlens.cli.command import Answer, analysis, positive_integer, table_text
from eigenlens.cli.preparation_arguments import add_preparation_arguments, preparation_from
from eigenlens.cli.table_arguments import add_table_arguments, table_recipe
from eigenlens_engine.core.errors import SettingsError
from eigenlens_engine.core.tables import ResultTable
from eigenlens_engine.methods.selection import outputs, sentences
from eigenlens_engine.methods.selection.shift.stages import has_other_side, shift
from eigenlens_engine.methods.selection.stages import choice, labelled, search_cost
from eigenlens_engine.methods.selection.validation.stages import comparison, permutations, second_opinion, verdict
from eigenlens_engine.methods.selection.wrappers.plan import criterion_title
from eigenlens_engine.recipe import Recipe
from eigenlens_engine.settings.selection import (
    CriterionName,
    Estimator,
    Measure,
    Method,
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
_SHOWN_PICKS = 100


@dataclass
class _Parts:
    paragraphs: list[str] = field(default_factory=list)
    facts: dict[str, object] = field(default_factory=dict)
    tables: list[ResultTable] = field(default_factory=list)


def _add_arguments(parser: argparse.ArgumentParser) -> None:
    add_table_arguments(parser)
    add_preparation_arguments(parser)
    add = parser.add_argument_group("picking").add_argument
    add("--method", choices=get_args(Method), default="mrmr", help="default: mrmr")
    add("-k", type=positive_integer, default=10, metavar="K", help="how many features to pick (default: 10)")
    add("--force-in", metavar="COL", action="append", default=[], help="always pick this feature; repeatable")
    add("--force-out", metavar="COL", action="append", default=[], help="never pick this feature; repeatable")
    add("--relevance", choices=get_args(Relevance), help="for mrmr (default: f)")
    add("--check", action="store_true", help="for mrmr: run mrmr-selection too, and compare")
    add("--criterion", choices=get_args(CriterionName), help="for a search (default: linear, LDA or least squares)")
    add("--shortlist", type=positive_integer, metavar="N", help="for a search: only the N features of highest F")
    add = parser.add_argument_group("validating").add_argument
    add("--validate", action="store_true", help="score the picks, with selection repeated inside each fold")
    add("--estimator", choices=get_args(Estimator), default="linear", help="default: linear, LDA or least squares")
    add("--folds", type=positive_integer, default=5, metavar="N", help="default: 5")
    add("--group", metavar="COL", help="keep the rows of each patient or batch in one fold")
    add("--seed", type=_seed, default=0, metavar="N", help="for the folds and the permutations (default: 0)")
    add("--permutations", type=positive_integer, metavar="N", help="test the score against N shuffled targets")
    add("--compare", action="store_true", help="score the usual methods on the same folds")
    add = parser.add_argument_group("simulated against observed").add_mutually_exclusive_group().add_argument
    add("--against", type=Path, metavar="FILE", help="compare each feature's distribution with that in this file")
    add("--source-column", metavar="COL", help="the same, between the rows that this column marks")


def _seed(text: str) -> int:
    if not text.isdecimal() or int(text) >= 2**32:
        raise argparse.ArgumentTypeError(f"“{text}” is not a whole number from 0 to {2**32 - 1}")
    return int(text)


def _recipe(arguments: argparse.Namespace) -> Recipe:
    method = arguments.method
    for flags, methods in ((("relevance", "check"), ("mrmr",)), (("criterion", "shortlist"), get_args(Strategy))):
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
        relevance=arguments.relevance or "f",
        search=SearchSettings(arguments.criterion or "linear", arguments.shortlist),
        validation=ValidationSettings(
            arguments.estimator,
            arguments.folds,
            arguments.group,
            arguments.seed,
            arguments.permutations or ValidationSettings.permutations,
        ),
        shift=ShiftSettings(second, arguments.source_column),
    )
    return table_recipe(arguments).changed({"preparation": preparation_from(arguments), "selection": settings})


def _answer(run: Run, arguments: argparse.Namespace) -> Answer:
    for name in (*arguments.force_in, *arguments.force_out):
        labelled(run).data.column(name)  # refuses a misspelt name
    parts = _Parts()
    if arguments.method in get_args(Strategy):
        _add_search(parts, run, arguments.method, arguments.criterion or "linear")
    result = choice(run, arguments.method)
    picks = table_text(outputs.picks_table(run, arguments.method), _SHOWN_PICKS) if not arguments.json else ""
    parts.paragraphs[:0] = [sentences.choice_sentence(result), picks]
    parts.facts = {"method": arguments.method, "selected": result.names, **parts.facts}
    if result.steps:
        parts.facts["relevance"] = [pick.relevance for pick in result.steps.picks]
        parts.facts["redundancy"] = [pick.redundancy for pick in result.steps.picks]
    if arguments.check:
        parts.paragraphs.append(sentences.opinion_sentence(second_opinion(run)))
        parts.facts["mrmr_selection"] = second_opinion(run).theirs
    if arguments.validate or arguments.permutations or arguments.compare:
        _add_validation(parts, run, arguments)
    if has_other_side(run):
        _add_shift(parts, run)
    return Answer("\n\n".join(parts.paragraphs), parts.facts, lambda: [*outputs.selection_tables(run), *parts.tables])


def _add_search(parts: _Parts, run: Run, strategy: Strategy, criterion: CriterionName) -> None:
    cost = search_cost(run, strategy)
    cost.check()
    if cost.seconds > _LONG_SECONDS:
        print(cost, file=sys.stderr, flush=True)
    table, path = outputs.path_table(run, strategy), outputs.search_path(run, strategy)
    title = criterion_title(criterion, labelled(run).target)
    parts.paragraphs += [f"{title}, which guided the search and is no estimate for new data:", table_text(table, 200)]
    scores = zip(path.subsets, outputs.shown_scores(path, criterion), strict=True)
    parts.facts["path"] = [{"size": len(subset), "score": score} for subset, score in scores]
    if strategy == "exhaustive":
        greedy, result = outputs.greedy_path(run), choice(run, strategy)
        parts.paragraphs.append(f"{cost.n_subsets:,} subsets were scored. {sentences.greedy_sentence(path, greedy)}")
        parts.facts["greedy"] = result.problem.features.named(greedy.subsets[path.subsets.index(result.selected)])


def _add_validation(parts: _Parts, run: Run, arguments: argparse.Namespace) -> None:
    result = verdict(run)
    facts: dict[str, object] = {
        "honest": result.honest,
        "leaky": result.leaky,
        "baseline": result.validation.baseline,
        "metric": "balanced_accuracy" if result.design.target.is_class else "r2",
        "spread": result.spread,
        "auc": result.auc,
        "suggested_k": result.validation.suggested_k,
        "folds": len(result.design.splits),
        "picked_in_folds": dict(result.validation.frequencies(result.k)),
    }
    parts.facts["validation"] = facts
    parts.tables += outputs.validation_tables(result)
    parts.paragraphs += [sentences.verdict_sentence(result), sentences.suggestion_sentence(result)]
    if arguments.permutations:
        facts["p"] = permutations(run).p
        parts.paragraphs.append(sentences.permutation_sentence(permutations(run)))
    if arguments.compare:
        verdicts = comparison(run)
        facts["methods"] = {one.method: one.honest for one in verdicts}
        parts.tables.append(outputs.comparison_table(verdicts))
        parts.paragraphs += [sentences.comparison_sentence(verdicts), table_text(parts.tables[-1])]


def _add_shift(parts: _Parts, run: Run) -> None:
    result = shift(run)
    found = result.distances
    parts.paragraphs += [sentences.shift_sentence(result), table_text(outputs.shift_table(result))]
    parts.facts["against"] = {
        "distance": dict(zip(found.names, found.distance, strict=True)),
        "disagree": result.disagreeing,
        "one_side_only": (*found.only[0], *found.only[1]),
        "auc": result.auc,
    }


COMMAND = analysis(_add_arguments, _recipe, _answer)
