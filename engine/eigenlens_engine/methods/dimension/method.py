"""The intrinsic dimension in the catalogue."""

from eigenlens_engine.method import Facts, Finding, Method, Part, Table
from eigenlens_engine.methods.dimension import outputs
from eigenlens_engine.methods.dimension.own_data import intrinsic, preservation
from eigenlens_engine.stages import Run


def _facts(run: Run) -> dict[str, object]:
    result, curve = intrinsic(run), preservation(run)
    return {
        "n_samples": result.n_samples,
        "n_features": result.n_features,
        "intrinsic": {"twonn": result.twonn, "mle": result.mle, "participation_ratio": result.participation_ratio},
        "neighbours": {"n_neighbours": curve.n_neighbours, "components": curve.components, "kept": curve.kept},
    }


_OUTPUTS = [
    Finding("dimension.estimates", outputs.dimension_sentence),
    Facts("dimension.estimates", _facts),
    Table("Intrinsic dimension", outputs.intrinsic_table, shown=True),
    Table("Neighbours kept", outputs.neighbours_table, shown=True),
]

METHOD = Method(
    "dimension",
    "Estimate how many dimensions a table really has.",
    [Part("Dimensionality", _OUTPUTS, reported=lambda run: run.has_computed(preservation))],
    settings="dimension",
)
