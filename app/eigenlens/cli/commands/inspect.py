"""Show how a table is read: its size, and each column's kind, role and missing values."""

import argparse

from eigenlens.cli.method_command import method_command, usual_recipe
from eigenlens_engine.methods.data.method import DATA
from eigenlens_engine.recipe import Recipe


def _recipe(arguments: argparse.Namespace) -> Recipe:
    return usual_recipe(arguments).changed({"source.may_be_single": True})


COMMAND = method_command(DATA, recipe=_recipe)
