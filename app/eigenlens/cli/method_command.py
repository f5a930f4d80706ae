"""The command of a method of the catalogue: its flags, and its answer from its outputs."""

import argparse
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from eigenlens.cli.command import Command, add_output_arguments, print_answer, table_text
from eigenlens.cli.group_arguments import add_group_arguments, replicates_from
from eigenlens.cli.option_arguments import add_option_arguments, option_changes
from eigenlens.cli.preparation_arguments import add_preparation_arguments, preparation_from
from eigenlens.cli.table_arguments import add_table_arguments, table_recipe
from eigenlens_engine.core.errors import DataError, SettingsError
from eigenlens_engine.core.files import file_paths, sparing
from eigenlens_engine.core.notices import headline
from eigenlens_engine.core.tables import write_tables
from eigenlens_engine.method import Excerpt, Facts, Finding, Method, Part, Table
from eigenlens_engine.project.contents import Project
from eigenlens_engine.project.links import linked_paths, restamped
from eigenlens_engine.recipe import Recipe
from eigenlens_engine.stages import Run


def add_usual_arguments(parser: argparse.ArgumentParser) -> None:
    add_table_arguments(parser)
    add_preparation_arguments(parser)


def usual_recipe(arguments: argparse.Namespace) -> Recipe:
    return replace(table_recipe(arguments), preparation=preparation_from(arguments))


def method_command(
    method: Method,
    add_arguments: Callable[[argparse.ArgumentParser], None] = add_usual_arguments,
    recipe: Callable[[argparse.Namespace], Recipe] = usual_recipe,
    check: Callable[[Run, argparse.Namespace], None] | None = None,
) -> Command:
    """Only a command whose flags do not follow from its settings needs more than the method."""

    def add_all_arguments(parser: argparse.ArgumentParser) -> None:
        add_arguments(parser)
        add_option_arguments(parser, method.settings)
        for name, meaning in method.switches.items():
            parser.add_argument(f"--{name.replace('_', '-')}", action="store_true", help=meaning)
        if method.validates:
            add_group_arguments(parser)
        add_output_arguments(parser)
        add = parser.add_argument_group("keeping the analysis").add_argument
        add("--save-project", type=Path, metavar="FILE", help="save the analysis as a .eigenlens file")
        add("--include-data", action="store_true", help="put a copy of the data into that project")
        if method.saving:
            add("--save-model", type=Path, metavar="FILE", help="save the fit, for “eigenlens apply”")

    def execute(arguments: argparse.Namespace) -> None:
        if arguments.include_data and not arguments.save_project:
            raise SettingsError("--include-data needs --save-project FILE.")
        chosen = restamped(recipe(arguments).changed(option_changes(arguments, method.settings)))
        run = Run(replace(chosen, replicates=replicates_from(arguments)) if method.validates else chosen)
        if check:
            check(run, arguments)
        parts = [part for part in method.parts if _is_asked(part, arguments) and part.applies(run)]
        if not parts:
            raise DataError(f"“{method.key}” has nothing to give for this data. Check its target and its features.")
        summary, facts = _answer(run, parts, arguments.json)
        with sparing(linked_paths(chosen)):
            _save(run, method, parts, arguments)
        print_answer(summary, facts, run.notices, arguments.json)

    return Command(add_all_arguments, execute)


def _is_asked(part: Part, arguments: argparse.Namespace) -> bool:
    return part.in_command and (not part.asked_by or any(getattr(arguments, flag) for flag in part.asked_by))


def _answer(run: Run, parts: list[Part], as_json: bool) -> tuple[str, dict[str, Any]]:
    paragraphs: list[str] = []
    facts: dict[str, Any] = {}
    for output in (output for part in parts for output in part.outputs):
        if isinstance(output, Facts):
            _merge(facts, output.build(run) or {})
        elif isinstance(output, Finding):
            paragraphs += filter(None, [output.build(run)])
        elif not as_json and isinstance(output, Excerpt) and (table := output.build(run)):
            paragraphs.append(f"{table.title}\n{table_text(table, output.whole_rows)}" if table.n_rows else "")
        elif not as_json and isinstance(output, Table) and output.shown and (table := output.build(run)):
            paragraphs.append(f"{table.title}\n{table_text(table)}")
    first, *rest = filter(None, paragraphs) if any(paragraphs) else [""]
    said = [notice for notice in run.notices if all(notice.text not in text for text in rest)]
    return "\n\n".join([headline(first, said), *rest]), facts


def _merge(facts: dict[str, Any], more: Mapping[str, object]) -> None:
    for key, value in more.items():
        facts[key] = {**facts[key], **value} if isinstance(value, Mapping) and key in facts else value


def _save(run: Run, method: Method, parts: list[Part], arguments: argparse.Namespace) -> None:
    if arguments.out:
        tables = {output.id: output for part in parts for output in part.outputs if isinstance(output, Table)}
        found = [table for output in tables.values() if (table := output.build(run))]
        file_paths(arguments.out, [table.title for table in found], ".csv")  # so that a refusal writes nothing
        for write_files in filter(None, (part.write_files for part in parts)):
            write_files(run, arguments.out)
        write_tables(found, arguments.out)
    if arguments.save_project:
        from eigenlens_engine.project.saving import save_project, with_reading

        project = Project(run.read(lambda recipe: recipe), includes_data=arguments.include_data)
        run.note(*save_project(with_reading(project, run), arguments.save_project))
    if method.saving and arguments.save_model:
        from eigenlens_engine.project.models import save_model

        save_model(run, method.key, arguments.save_model)
