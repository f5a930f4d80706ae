"""Find the principal components of a table."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import get_args

from eigenlens.cli.command import Answer, analysis, positive_integer, table_text
from eigenlens.cli.preparation_arguments import add_preparation_arguments, preparation_from
from eigenlens.cli.table_arguments import add_table_arguments, table_recipe
from eigenlens_engine.core.tables import ResultTable
from eigenlens_engine.maths.model_distances import Distances
from eigenlens_engine.methods.pca import new_data, outputs
from eigenlens_engine.methods.pca.meaning import outputs as meaning
from eigenlens_engine.methods.pca.meaning.bootstrap import intervals
from eigenlens_engine.methods.pca.meaning.formula import component_formula
from eigenlens_engine.methods.pca.meaning.varimax import rotated
from eigenlens_engine.methods.pca.outliers import judging_model, outlier_sentence, outliers
from eigenlens_engine.methods.pca.retention.stages import retention, retention_table
from eigenlens_engine.methods.pca.stages import kept_positions, pca_kept
from eigenlens_engine.prepare.chosen import chosen_features
from eigenlens_engine.recipe import Recipe
from eigenlens_engine.settings.pca import PcaSettings, Scale
from eigenlens_engine.sources.loading import note_sample_only
from eigenlens_engine.stages import Run


def _add_arguments(parser: argparse.ArgumentParser) -> None:
    add_table_arguments(parser)
    add_preparation_arguments(parser)
    parser.add_argument("--components", type=positive_integer, metavar="K", help="how many to keep (default: all)")
    parser.add_argument("--scale", choices=get_args(Scale), default="standard", help="default: standard")
    parser.add_argument("--diagnostics", action="store_true", help="suggest how many to keep, and find outliers")
    parser.add_argument("--varimax", action="store_true", help="rotate the kept components")
    parser.add_argument("--bootstrap", action="store_true", help="give intervals for loadings and variance shares")
    parser.add_argument("--new-data", type=Path, metavar="FILE", help="project a second table, read in the same way")


def _recipe(arguments: argparse.Namespace) -> Recipe:
    recipe = table_recipe(arguments)
    settings = PcaSettings(arguments.scale, arguments.components or "all")
    if arguments.new_data and recipe.source:
        settings = replace(settings, new_data=replace(recipe.source, paths=(str(arguments.new_data.absolute()),)))
    return recipe.changed({"preparation": preparation_from(arguments), "pca": settings})


def _answer(run: Run, arguments: argparse.Namespace) -> Answer:
    asked = {
        _components: True,
        _diagnostics: arguments.diagnostics,
        _varimax: arguments.varimax,
        _bootstrap: arguments.bootstrap,
        _new_rows: arguments.new_data,
    }
    parts = [part(run) for part, is_asked in asked.items() if is_asked]
    return Answer(
        "\n\n".join(part.summary for part in parts),
        {key: value for part in parts for key, value in part.facts.items()},
        lambda: [table for part in parts for table in part.tables()],
    )


def _components(run: Run) -> Answer:
    kept = pca_kept(run)
    facts = {
        "n_samples": kept.n_samples,
        "features": chosen_features(run).features,
        "explained_variance": kept.explained_variance,
        "explained_variance_ratio": kept.explained_variance_ratio,
        "components": kept.components,
    }
    summary = f"{outputs.variance_sentence(kept)}\n\n{table_text(outputs.variance_table(run))}"
    return Answer(summary, facts, lambda: outputs.tables(run))


def _diagnostics(run: Run) -> Answer:
    advice = retention(run)
    note_sample_only(run, "The search for outliers and for the number of components")
    facts = {
        "suggested_components": {rule.key: rule.count for rule in advice.rules},
        "diagnostic_components": judging_model(run).n_components,
        **_distance_facts(outliers(run)),
    }
    formulas = "\n".join(component_formula(run, place, most_terms=5) for place in kept_positions(run)[:2])
    summary = "\n\n".join([advice.sentence, table_text(retention_table(run)), formulas, outlier_sentence(run)])
    return Answer(summary, facts, lambda: outputs.diagnostic_tables(run))


def _distance_facts(found: Distances) -> dict[str, object]:
    return {"t2": found.t2, "q": found.q, "t2_limit": found.t2_limits[0], "q_limit": found.q_limits[0]}


def _varimax(run: Run) -> Answer:
    tables = [meaning.varimax_loadings_table(run), meaning.varimax_scores_table(run)]
    return Answer(_titled(tables[0]), {"varimax": rotated(run).loadings.T}, lambda: tables)


def _bootstrap(run: Run) -> Answer:
    note_sample_only(run, "The bootstrap")
    found, tables = intervals(run), [meaning.loading_intervals_table(run), meaning.share_intervals_table(run)]
    facts = {"intervals": {"explained_variance_ratio": found.shares, "components": found.loadings}}
    return Answer(_titled(tables[1]), facts, lambda: tables)


def _new_rows(run: Run) -> Answer:
    facts = {"scores": new_data.new_scores(run, kept_positions(run)), **_distance_facts(new_data.new_distances(run))}
    return Answer(new_data.new_rows_sentence(run), {"new_data": facts}, list)


def _titled(table: ResultTable) -> str:
    return f"{table.title}\n{table_text(table)}"


COMMAND = analysis(_add_arguments, _recipe, _answer, model="pca")
