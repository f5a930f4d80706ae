import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from eigenlens_engine.cache import StageCache
from eigenlens_engine.core.notices import Fix, Notice
from eigenlens_engine.methods.pca.stages import pca_fit, pca_kept
from eigenlens_engine.recipe import Recipe
from eigenlens_engine.settings.source import Source
from eigenlens_engine.stages import Run, source_stage, stage

WINE = Recipe(Source(sample="wine"))


@pytest.mark.parametrize(
    ("changes", "refits"),
    [
        ({"pca_view.colour": "ash"}, False),
        ({"pca_view.x": 3}, False),
        ({"pca.n_components": 2}, False),
        ({"pca.scale": "none"}, True),
        ({"excluded_rows": (1,)}, True),
        ({"roles": (("ash", "ignored"),)}, True),
    ],
)
def test_only_what_a_stage_read_makes_it_run_again(changes, refits):
    cache = StageCache()
    first = pca_fit(Run(WINE, cache))
    assert (pca_fit(Run(WINE.changed(changes), cache)) is not first) == refits
    assert pca_fit(Run(WINE, cache)) is first


def test_notices_of_earlier_stages_arrive_from_the_cache_too():
    cache = StageCache()
    for _ in range(2):
        run = Run(Recipe(Source(sample="digits")), cache)
        pca_kept(run)
        assert "constant-columns" in [notice.code for notice in run.notices]


def test_a_stage_can_retract_an_earlier_notice():
    @stage
    def doubt(run):
        run.note(Notice("doubt", "Perhaps."), Notice("fact", "Surely."))

    @stage
    def settle(run):
        doubt(run)
        run.retract(lambda notice: notice.code == "doubt")

    settle(run := Run(WINE))
    assert [notice.code for notice in run.notices] == ["fact"]


def test_the_cache_keeps_to_its_budget_and_keeps_the_open_data():
    @source_stage
    def data(run):
        return np.zeros(10_000)

    @stage
    def result(run, number):
        return np.zeros(1000)

    run = Run(WINE, cache := StageCache(budget_bytes=20_000))
    opened, oldest = data(run), result(run, 0)
    newest = [result(run, number) for number in range(1, 9)][-1]
    assert cache.n_bytes == 80_000 + 2 * 8000
    assert (data(run) is opened, result(run, 8) is newest, result(run, 0) is oldest) == (True, True, False)


def test_two_threads_that_want_one_result_share_the_work():
    calls, is_waiting = [], threading.Event()

    @stage
    def slow(run):
        calls.append(is_waiting.wait(30))
        return object()

    cache = StageCache()
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda _: slow(Run(WINE, cache, lambda *_: is_waiting.set())), range(2))
    assert first is second
    assert calls == [True]


def test_a_fix_adds_its_roles_to_those_of_the_user():
    recipe = WINE.changed({"roles": (("ash", "ignored"), ("hue", "target"))})
    fixed = recipe.fixed(Fix("", (("pca.scale", "none"),), roles=(("proline", "target"),)))
    assert dict(fixed.roles) == {"ash": "ignored", "hue": "annotation", "proline": "target"}
    assert fixed.pca.scale == "none"
