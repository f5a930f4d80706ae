"""The parts of a recipe, one file for each area."""
