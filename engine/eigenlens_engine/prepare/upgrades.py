"""The preparation and the preparer of version-1 files, as steps. Each function takes and gives JSON values."""

from dataclasses import fields
from typing import Any

import msgspec

from eigenlens_engine.settings.preparation import FixedOrder


def upgraded_preparation(old: dict[str, Any]) -> dict[str, Any]:
    fixed = msgspec.convert(old, FixedOrder, strict=False).preparation
    rest = {key: value for key, value in old.items() if key not in {each.name for each in fields(FixedOrder)}}
    return {"steps": msgspec.to_builtins(fixed.steps), "complete_rows": fixed.complete_rows, **rest}


def upgraded_preparer(old: dict[str, Any]) -> dict[str, Any]:
    """An array is the name of its file; the one number among them, `noise`, stays a number."""
    filler, rescaler = dict(old["filler"]), dict(old["rescaler"])
    # The mean stands for any method that fills a column with one value.
    method = "neighbours" if filler["donors"] else "pca" if filler["loadings"] else "mean"
    chosen = {"missing": method, "fill_neighbours": filler.pop("n_neighbours"), **rescaler}
    filler["noise"] = filler["noise"] if filler["loadings"] else None
    states = {"fill": [item for item in filler.items() if item[1] is not None], "log": [("floor", rescaler["floor"])]}
    uses = msgspec.to_builtins(msgspec.convert(chosen, FixedOrder).steps)
    uses = [{"kind": "fill"}, *uses] if method == "mean" else uses
    steps = [{"use": use, "state": states.get(use["kind"], [])} for use in uses]
    rest = {key: value for key, value in old.items() if key not in ("filler", "rescaler", "kept")}
    return {**rest, "steps": [*steps, {"use": None, "state": [("kept", old["kept"])]}]}
