"""The methods, in the order of the report. Each is imported when it is first asked for."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from eigenlens_engine.method import Method

METHODS = {
    "inspect": "data.method:DATA",
    "text": "texts.method:METHOD",
    "faces": "faces.method:METHOD",
    "prepare": "data.method:PREPARATION",
    "camera": "camera.method:METHOD",
    "pca": "pca.method:METHOD",
    "lda": "predict.fisher.method:METHOD",
    "compare": "compare.method:METHOD",
    "select": "selection.method:METHOD",
    "predict": "predict.method:METHOD",
    "dimension": "dimension.method:METHOD",
    "cluster": "clusters.method:METHOD",
    "map": "maps.method:METHOD",
}
WITHOUT_COMMAND = {"camera"}


def method_named(key: str) -> "Method":
    module, _, name = METHODS[key].partition(":")
    return getattr(import_module(f"eigenlens_engine.methods.{module}"), name)


def all_methods() -> list["Method"]:
    return [method_named(key) for key in METHODS]
