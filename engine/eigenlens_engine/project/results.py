"""Slow results, from the cache into a project and back."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from inspect import unwrap
from operator import attrgetter
from typing import Any, get_type_hints

from eigenlens_engine.cache import Outcome, Reads
from eigenlens_engine.catalogue import all_methods
from eigenlens_engine.core.errors import EigenlensError
from eigenlens_engine.core.notices import Notice
from eigenlens_engine.prepare.stages import prepared, table
from eigenlens_engine.project.contents import Done, Results, Stored
from eigenlens_engine.project.dependence import paths_read
from eigenlens_engine.project.packing import Packing, PackingError
from eigenlens_engine.recipe import Recipe
from eigenlens_engine.stages import Run, work_name

MOST_RESULT_BYTES = 50_000_000  # of all together; what does not fit is computed again
_USERS_WORK = ("methods.", "panels.", "page.")  # the rest is done for any analysis


def results_of(run: Run) -> Results:
    """What has been computed for this very recipe."""
    recipe = run.read(lambda recipe: recipe)
    works = run.cache.done_for(recipe).items()
    done = tuple(Done(name, paths_read(reads, recipe)) for name, reads in works if name.startswith(_USERS_WORK))
    stored, room = [], MOST_RESULT_BYTES
    for result in _packed(run, recipe) if done else ():
        if len(result.packed) <= room:
            stored.append(result)
            room -= len(result.packed)
    return Results(done, tuple(stored), table(run).n_samples if stored else 0)


def _packed(run: Run, recipe: Recipe) -> Iterator[Stored]:
    for name, function in _stored_stages().items():
        for arguments, outcome in run.cache.outcomes_of(function, recipe):
            with suppress(PackingError, EigenlensError):
                packing = Packing(Notice, *get_type_hints(function).values(), table=table(run))
                text = packing.text_of((arguments, outcome.value, outcome.notices))
                yield Stored(name, paths_read(outcome.reads, recipe), text)


def restore_results(results: Results, run: Run) -> None:
    """Into the run's cache, where each lasts until a setting that it depends on is changed."""
    recipe = run.read(lambda recipe: recipe)
    for work in results.done:
        with suppress(AttributeError):
            run.cache.note_done(work.name, _reads(work.paths, recipe))
    with suppress(EigenlensError):  # whoever asks for a result will be told
        if not results.stored or table(run).n_samples != results.n_rows:
            return
        stages, data = _stored_stages(), table(run)
        with suppress(EigenlensError):
            prepared(run)  # for its notices
        for result in results.stored:
            with suppress(PackingError, LookupError, AttributeError, TypeError, ValueError):
                function = stages[result.stage]
                packing = Packing(Notice, *get_type_hints(function).values(), table=data, notices=run.notices)
                arguments, value, notices = packing.value_of(result.packed)
                run.cache.put((function, *arguments), Outcome(value, notices, _reads(result.paths, recipe)))


def _stored_stages() -> dict[str, Callable[..., Any]]:
    return {work_name(each): unwrap(each) for method in all_methods() for each in method.stored}


def _reads(paths: tuple[str, ...], recipe: Recipe) -> Reads:
    return {attrgetter(path): recipe.get(path) for path in paths}
