"""Programs rely on these names and signatures. A release may add to them, and never take away."""

import inspect
import re
import runpy
from pathlib import Path

import numpy as np
import pytest

import eigenlens_engine

DOCS = Path(__file__).parents[2] / "docs" / "python.md"
ARGUMENTS = {
    "cluster": "X, k, method='ward', *, distance='euclidean', scale='none'",
    "pca": "X, n_components=None, scale='none'",
    "pls": "X, y, n_components, scale='none', cv=5, permutations=0",
    "project_table": "path, title",
    "mrmr": "X, y, k, *, method='mrmr', task=None",
    "sequential": "X, y, k, direction='forward', cv=5, *, task=None",
    "read_table": (
        "path, *, target=None, ignore=(), features=(), kinds=None, separator=None, decimal=None, encoding=None, "
        "header_row=None, units_row=None, sheet=None, intensity=None, transpose=None, annotation_rows=None, "
        "day_first=None, missing_marks=(), kept_labels=(), below_limit='missing', merge_labels=True, "
        "keep_footer=False"
    ),
}


def public_names(result):
    return {name for name in dir(result) if not name.startswith("_")}


def test_the_public_names():
    assert set(eigenlens_engine.__all__) == {"EigenlensError", "__version__", *ARGUMENTS}
    assert [name for name in eigenlens_engine.__all__ if name not in DOCS.read_text(encoding="utf-8")] == []


@pytest.mark.parametrize("name", ARGUMENTS)
def test_signatures(name):
    parameters = inspect.signature(getattr(eigenlens_engine, name)).parameters.values()
    bare = inspect.Signature([parameter.replace(annotation=inspect.Parameter.empty) for parameter in parameters])
    assert str(bare) == f"({ARGUMENTS[name]})"


def test_the_documented_example_runs_and_its_results_have_the_documented_parts(tmp_path, monkeypatch):
    values = np.random.default_rng(0).normal(size=(40, 5))
    rows = [",".join([*map(str, row), "ab"[int(row[1] > 0)]]) for row in values]
    (tmp_path / "samples.csv").write_text("\n".join(["p,q,r,s,t,group", *rows]))
    (tmp_path / "example.py").write_text(re.search(r"```python\n(.*?)```", DOCS.read_text("utf-8"), re.DOTALL)[1])
    monkeypatch.chdir(tmp_path)
    made = runpy.run_path("example.py")
    assert made["names"][0] == "q"
    assert public_names(made["table"]) == {
        "X",
        "y",
        "columns",
        "features",
        "n_features",
        "n_samples",
        "notices",
        "target",
        "to_frame",
    }
    assert public_names(made["fit"]) == {
        "components",
        "explained_variance",
        "explained_variance_ratio",
        "notices",
        "scores",
        "transform",
    }
    assert public_names(made["picks"]) == {"selected", "relevance", "redundancy", "notices"}
    assert public_names(made["search"]) == {"selected", "score", "notices"}
