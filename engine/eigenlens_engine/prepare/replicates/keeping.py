"""Gives a table the replicates that the recipe asks for."""

from eigenlens_engine.core.dataset import Dataset, Together
from eigenlens_engine.stages import Run


def with_replicates(run: Run, data: Dataset) -> Dataset:
    chosen = run.read(lambda recipe: recipe.replicates)
    return data.grouped(Together(chosen.column)) if chosen.by == "column" and chosen.column else data


def with_selection_group(run: Run, data: Dataset) -> Dataset:
    """For feature selection alone: the group of a version-1 project."""
    chosen = run.read(lambda recipe: recipe.replicates)
    return data.grouped(Together(chosen.column)) if chosen.by == "selection" and chosen.column else data
