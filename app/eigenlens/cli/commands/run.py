"""Repeat a project's analysis, and write its tables, figures, report and script."""

import argparse
import os
import sys
from pathlib import Path

from eigenlens.cli.command import Command, print_answer
from eigenlens.cli.streaming_arguments import add_streaming_arguments, compute_from
from eigenlens_engine.core.files import sparing
from eigenlens_engine.core.notices import counted
from eigenlens_engine.project.contents import MissingDataError
from eigenlens_engine.stages import Run


def _add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("project", type=Path, metavar="PROJECT", help="a .eigenlens file")
    add("--out", type=Path, metavar="DIR", required=True, help="the folder to write to")
    add("--data", type=Path, metavar="FILE", nargs="+", action="extend", default=[], help="analyse this data instead")
    add("--json", action="store_true", help="print one JSON object instead of a summary")
    add_streaming_arguments(parser)


def _execute(arguments: argparse.Namespace) -> None:
    from eigenlens_engine.project.links import linked_paths
    from eigenlens_engine.project.opening import open_project
    from eigenlens_engine.project.results import restore_results

    compute, folder = compute_from(arguments), arguments.out
    try:
        opened = open_project(arguments.project, arguments.data)
    except MissingDataError as error:
        raise MissingDataError(f"{error} Give it with --data.") from error

    from eigenlens.launch import application
    from eigenlens.report.writing import paint_here, save_everything

    if sys.platform == "linux":
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")  # a batch job may inherit a display that has gone
    application()
    recipe = opened.project.recipe.changed({"compute": compute})
    with sparing(linked_paths(recipe)):
        run = Run(recipe)
        restore_results(opened.project.results, run)
        report, written = save_everything(run, folder, paint_here)
    lines = [f"{section.title}: {section.headline}" for section in report.sections if section.headline]
    summary = "\n".join([*lines, "", f"Wrote {counted(len(written.files), 'file')}. Start at {folder / 'report.html'}"])
    facts = {
        "files": [path.absolute().relative_to(folder.absolute()).as_posix() for path in written.files],
        "not_computed": {section.title: section.problem for section in report.sections if section.problem},
    }
    notices = dict.fromkeys([*opened.notices, *report.notices, *written.notices])
    print_answer(summary, facts, list(notices), arguments.json)


COMMAND = Command(_add_arguments, _execute)
