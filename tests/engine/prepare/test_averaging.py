import numpy as np

from eigenlens_engine.prepare.stages import table
from eigenlens_engine.prepare.steps import parse_step
from eigenlens_engine.stages import Run
from support.preparing import fixed, recipe_of


def test_excluding_a_mean_offers_to_exclude_all_its_replicates(tmp_path):
    columns = {"jar": np.repeat(list("pqrs"), 3), "a": np.arange(12.0) ** 2, "b": np.sin(np.arange(12))}
    steps = (parse_step("average:by=jar"),)
    run = Run(recipe := recipe_of(tmp_path, columns, preparation__steps=steps, excluded_rows=(3,)))
    assert table(run).n_samples == 4
    (notice,) = (one for one in run.notices if one.code == "partly-excluded")
    run = Run(fixed(recipe, notice))
    assert table(run).row_ids.tolist() == [0, 6, 9]
    assert "partly-excluded" not in [one.code for one in run.notices]
