"""What the settings of an earlier format mean today. An upgraded project gives the numbers that it gave."""

from typing import Any

from eigenlens_engine.prepare.upgrades import upgraded_preparation


def from_version_1(saved: dict[str, Any]) -> dict[str, Any]:
    recipe = saved["recipe"]
    # No replicates were looked for, and the group was that of feature selection alone.
    group = recipe.get("selection", {}).get("validation", {}).pop("group", None)
    recipe["replicates"] = {"by": "none" if group is None else "selection", "column": group}
    recipe["preparation"] = upgraded_preparation(recipe.get("preparation", {}))
    # t-SNE had the settings of the dimensionality pages.
    dimension = recipe.get("dimension", {})
    recipe["maps"] = {"perplexity": dimension.pop("perplexity", 30), "seed": dimension.get("seed", 0)}
    recipe["maps"]["scale"] = dimension.get("scale", "standard")
    others = (recipe.get("pca", {}).get("new_data"), recipe.get("selection", {}).get("shift", {}).get("source"))
    for source in filter(None, (recipe.get("source"), *others)):
        source.setdefault("options", {})["as_version_1"] = True  # it stored no reading, so it is guessed as it was
    return saved
