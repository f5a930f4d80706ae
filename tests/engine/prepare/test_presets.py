import numpy as np

from eigenlens_engine.prepare.presets import PROTEOMICS, suggested_preset
from eigenlens_engine.prepare.stages import prepared
from eigenlens_engine.recipe import Recipe
from eigenlens_engine.settings.source import Source
from eigenlens_engine.stages import Run


def test_protein_groups_get_a_preset_under_which_a_sample_with_gaps_is_not_shifted():
    values = np.geomspace(1e5, 1e9, 40)[:, None] * np.random.default_rng(0).lognormal(0, 0.01, (40, 6))
    values[:15, 0] = 0
    lines = ["\t".join(["Majority protein IDs", "Peptides", *(f"LFQ intensity s{at}" for at in range(6))])]
    lines += ["\t".join([f"P{at}", "3", *(f"{value:.0f}" for value in row)]) for at, row in enumerate(values)]
    recipe = Recipe(Source(pasted="\n".join(lines)))
    assert suggested_preset(Run(recipe))[0] is PROTEOMICS
    logs = prepared(Run(recipe.changed(PROTEOMICS.fitted_to(Run(recipe)).changes))).values
    assert abs(logs[0, 15:] - logs[1:, 15:].mean(axis=0)).max() < 0.1
