"""What holds for every listed step. A new step gets these tests by being listed."""

import pickle
from dataclasses import dataclass, replace
from functools import reduce

import msgspec
import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA

from eigenlens_engine.core.dataset import Groups, build_dataset
from eigenlens_engine.core.errors import DataError, LimitError, SettingsError
from eigenlens_engine.core.options import options_of
from eigenlens_engine.core.rows import Rows, merged
from eigenlens_engine.edits import forgetting
from eigenlens_engine.prepare.api import Table
from eigenlens_engine.prepare.preparer import prepare
from eigenlens_engine.prepare.step import Step
from eigenlens_engine.prepare.steps import STEPS, parse_step, step_of
from eigenlens_engine.prepare.steps.references import REFERENCES
from eigenlens_engine.project.opening import open_project
from eigenlens_engine.recipe import Recipe
from eigenlens_engine.settings.preparation import Preparation
from support.cli import json_of

# Only where the defaults would leave the table below as it is.
OPTIONS = {
    "crop": {"from_": 904, "to": 926},
    "cut": {"from_": 910, "to": 914},
    "resample": {"step": 3},
    "savgol": {"window": 5},
    "baseline": {"lam": 10},
    "most-variable": {"n": 7},
    "filter-missing": {"percent": 10},
}
OPTIONS |= {"filter-low": {"count": 2, "percent": 35}, "filter-rsd": {"percent": 60}, "filter-blank": {"ratio": 1}}
OPTIONS |= {"drift": {"order": "order", "batch": "batch"}, "average": {"by": "subject"}}
OPTIONS |= {"normalise": {"feature": "order", "weight": "order"}}


def variants():
    """Each step as it comes, and with each other choice of an option."""
    for kind, step in STEPS.items():
        columns = {option.field: "batch" for option in options_of(step) if option.default is msgspec.NODEFAULT}
        usual = step(**{**columns, **OPTIONS.get(kind, {})})
        yield pytest.param(usual, id=kind)
        for option in options_of(step):
            for value in sorted(set(getattr(option.type, "values", ())) - {option.default}):
                yield pytest.param(replace(usual, **{option.field: value}), id=f"{kind}-{value}")
    yield pytest.param(STEPS["filter-missing"](10, "class"), id="filter-missing-by-class")


every_step = pytest.mark.parametrize("step", list(variants()))


def study(n_rows=90):
    """Amounts along an axis, with gaps and a zero, and with 18 QC samples and 6 blanks after them."""
    data = whole_study(n_rows)
    samples, qc, blanks = map(data.take, np.split(np.arange(n_rows + 24), [n_rows, n_rows + 18]))
    return replace(samples, qc=qc, blanks=blanks)


def whole_study(n_samples=90):
    random, n_rows = np.random.default_rng(0), n_samples + 24
    kinds = Groups(np.repeat([0, 1, 2], [n_samples, 18, 6]), ("sample", "QC", "blank"))
    order = np.concatenate([np.arange(n_samples), np.linspace(0, n_samples, 18), np.arange(6)]) + 1
    subjects = Groups(np.arange(n_rows) % 30, tuple(f"s{number}" for number in range(30)))
    values = np.exp(random.normal(size=(n_rows, 2)) @ random.normal(size=(2, 16)) / 2) + random.random((n_rows, 16))
    values[random.random(values.shape) < np.linspace(0, 0.2, 16)] = np.nan
    values[3, 0] = 0
    classes, batches = Groups(np.arange(n_rows) % 2, ("a", "b")), Groups(np.arange(n_rows) % 3, ("x", "y", "z"))
    names = [str(900 + 2 * at) for at in range(16)]
    annotations = [("batch", batches), ("type", kinds), ("order", order), ("subject", subjects)]
    return build_dataset("study", values, names, target=("class", classes), annotations=annotations)


def fitted(step, rows):
    return prepare(rows, Preparation((step.use,)))


def typed(step):
    return f"{step.kind}:" + ",".join(f"{key}={value}" for key, value in (*step.use.options, *step.use.columns))


def with_other_held_out(data, is_held_out):
    numbers, codes = data.numbers.copy(), data.codes.copy()
    numbers[is_held_out] *= 50
    codes[is_held_out, data.target.slot] = 1 - codes[is_held_out, data.target.slot]
    return replace(data, numbers=numbers, codes=codes)


def assert_rows_are_prepared_alone(preparer, new):
    together = preparer.apply(new)
    if together.n_samples == new.n_samples:
        alone = [preparer.transform(new.take(np.array([row])))[0] for row in range(new.n_samples)]
        np.testing.assert_allclose(alone, together.values, rtol=1e-9, atol=1e-12)
    unlabelled = replace(new, columns=tuple(column for column in new.columns if column.role != "target"))
    np.testing.assert_array_equal(preparer.transform(unlabelled), together.values)
    assert np.isfinite(together.values).all()


@every_step
def test_it_learns_nothing_from_rows_that_are_held_out(step):
    data = study()
    tables = data, with_other_held_out(data, data.row_ids >= 60)
    first, second = (fitted(step, Rows(each).where(lambda chunk: chunk.row_ids < 60))[0] for each in tables)
    np.testing.assert_array_equal(first.transform(data), second.transform(data))


@every_step
def test_a_new_row_needs_no_target_and_no_other_row(step):
    data = study()
    preparer, rows = fitted(step, Rows(data.take(np.arange(80))))
    assert_rows_are_prepared_alone(preparer, data.take(np.arange(80, 90)))
    np.testing.assert_allclose(preparer.transform(data.take(np.arange(80))), rows.sample.values)


@every_step
def test_it_goes_from_the_command_into_a_table_a_model_and_a_project(step, tmp_path):
    data, file, model, project = study(), *(tmp_path / name for name in ("t.csv", "m.eigenmodel", "p.eigenlens"))
    Table(whole_study(), ()).to_frame().to_csv(file, index=False)
    preparer, rows = fitted(step, Rows(data))
    words = (file, "--target", "class", "--step", typed(step), "--qc", "type", "--blanks", "type")
    words += ("--ignore", "order")
    assert json_of("prepare", *words, "--out", tmp_path)["features"] == list(preparer.features)
    np.testing.assert_allclose(pd.read_csv(tmp_path / "prepared.csv")[list(preparer.features)], rows.sample.values)
    json_of("pca", *words, "--components", 2, "--scale", "none", "--save-model", model, "--save-project", project)
    scores = PCA(2).fit_transform(rows.sample.values)
    Table(data, ()).to_frame().to_csv(file := tmp_path / "new.csv", index=False)
    np.testing.assert_allclose(np.abs(json_of("apply", model, file)["scores"]), np.abs(scores), atol=1e-8)
    assert tuple(map(step_of, open_project(project).project.recipe.preparation.steps)) == (step,)


@every_step
def test_chunks_give_the_same_or_it_says_that_it_used_the_sample(step):
    data = study()

    def passes(part, progress, activity, here):
        sent = pickle.loads(pickle.dumps(part))  # noqa: S301 - as to a cluster
        return reduce(merged, (sent(data.take(rows)) for rows in np.split(np.arange(90), [1, 20, 70])))

    if step.kind == "average":
        with pytest.raises(LimitError, match=r"“average” cannot be used.+all rows in memory"):
            fitted(step, Rows(data, passes))
        return
    preparer, rows = fitted(step, Rows(data.take(np.arange(0, 90, 2)), passes))
    streamed = np.vstack(rows.sum(_listed))
    if any(notice.code.endswith("-from-sample") for notice in preparer.notices):
        assert len(streamed) == 90
        assert np.isfinite(streamed).all()
    else:
        held, whole = fitted(step, Rows(data))
        assert (preparer.features, preparer.sentences) == (held.features, held.sentences)
        np.testing.assert_allclose(streamed, whole.sample.values, rtol=1e-9, atol=1e-12)


def _listed(block):
    return [block.values]


@every_step
def test_a_few_features_come_out_the_same_from_the_columns_that_it_asks_for(step):
    data = study()
    preparer, rows = fitted(step, Rows(data))
    narrow = preparer.only([preparer.features[at] for at in (4, 1)])
    given = replace(data, columns=tuple(map(data.column, {*narrow.columns, *step.row_columns})))
    np.testing.assert_allclose(narrow.transform(given), rows.sample.values[:, [4, 1]])
    assert narrow.is_sound()
    assert len(narrow.inputs) == 2 or not step.is_cellwise


@every_step
def test_it_can_be_typed_switched_off_and_told(step):
    assert parse_step(typed(step)) == step.use
    assert all(option.label and option.help for option in options_of(type(step)))
    rows = Rows(study())
    told = fitted(step, rows)[0].sentences
    assert any(step.sentence()[:-1] in sentence and step.reference in sentence for sentence in told)
    assert not step.reference or step.reference in REFERENCES
    off = prepare(rows, Preparation((replace(step.use, on=False),)))[1]
    np.testing.assert_array_equal(off.sample.values, prepare(rows, Preparation())[1].sample.values)


@every_step
def test_it_claims_to_learn_nothing_only_if_a_fold_would_agree(step):
    data = study()
    data = replace(data, numbers=np.nan_to_num(data.numbers, nan=2.0) + 1)
    preparer, rows = fitted(step, Rows(data))
    half = fitted(step, Rows(data.take(np.arange(45))))[0]
    assert preparer.learns or np.array_equal(half.transform(data), rows.sample.values)


@dataclass(frozen=True)
class CentringOnNewRows(Step):
    kind = title = "leaky"

    def fit(self, training):
        if training.rows.sample.n_samples < 5:
            raise DataError("It needs five rows.")
        return {}

    def apply(self, state, block, progress):
        return replace(block, values=block.values - block.values.mean(axis=0))

    def sentence(self):
        return "Centred."


@pytest.fixture
def planted(monkeypatch):
    monkeypatch.setitem(STEPS, CentringOnNewRows.kind, CentringOnNewRows)


def test_the_check_of_new_rows_finds_a_planted_leak(planted):
    preparer, _ = fitted(CentringOnNewRows(), Rows(study()))
    with pytest.raises(AssertionError):
        assert_rows_are_prepared_alone(preparer, study(10))


def test_a_step_may_merge_rows_by_an_annotation_but_not_by_the_target(planted):
    preparer, rows = fitted(STEPS["average"]("batch"), Rows(study()))
    assert rows.count() == 3
    assert rows.sample.data.values(rows.sample.data.target).tolist() == [0, 1, 0]
    assert "batch" not in preparer.columns
    assert forgetting(Recipe(preparation=Preparation((STEPS["average"]("batch").use,))), ["batch"]) == {
        "preparation.steps": ()
    }
    with pytest.raises(SettingsError, match="cannot go by the target"):
        fitted(STEPS["average"]("class"), Rows(study()))


def test_a_step_that_cannot_apply_names_itself_and_can_be_switched_off(planted):
    with pytest.raises(DataError, match=r"“leaky” cannot be used.+It needs five") as caught:
        fitted(CentringOnNewRows(), Rows(study(4)))
    assert caught.value.fix.changes == (("preparation.steps", (replace(CentringOnNewRows().use, on=False),)),)
