"""Open data in the real window and save a picture of each tab."""

import argparse
from pathlib import Path

from eigenlens.cli.command import Command


def _add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="PATH", help="what to open")
    parser.add_argument("--out", type=Path, metavar="DIR", required=True, help="the folder for the PNG files")
    parser.add_argument("--pages", action="store_true", help="also save each further page of each tab")
    parser.add_argument("--theme", choices=["light", "dark"], default="light")


def _execute(arguments: argparse.Namespace) -> None:
    from eigenlens.window.screenshots import save_screenshots

    for path in save_screenshots(arguments.path, arguments.out, arguments.theme, arguments.pages):
        print(path)


COMMAND = Command(_add_arguments, _execute)
