"""Open data in the real window and save a picture of each tab."""

import argparse
from pathlib import Path

from eigenlens.cli.command import Command


def _add_arguments(parser: argparse.ArgumentParser) -> None:
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("path", nargs="?", type=Path, metavar="PATH", help="what to open")
    what.add_argument("--examples", action="store_true", help="open each guided example instead")
    parser.add_argument("--out", type=Path, metavar="DIR", required=True, help="the folder for the PNG files")
    parser.add_argument("--pages", action="store_true", help="also save each further page of each tab")
    parser.add_argument("--theme", choices=["light", "dark"], default="light")


def _execute(arguments: argparse.Namespace) -> None:
    from eigenlens.window.screenshots import save_example_screenshots, save_screenshots

    if arguments.examples:
        saved = save_example_screenshots(arguments.out, arguments.theme)
    else:
        saved = save_screenshots(arguments.path, arguments.out, arguments.theme, arguments.pages)
    print(*saved, sep="\n")


COMMAND = Command(_add_arguments, _execute)
