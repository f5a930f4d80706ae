"""The sections on the analyses of a table."""

from typing import get_args

import numpy as np

from eigenlens.report.contents import Section
from eigenlens_engine.core.notices import Notice
from eigenlens_engine.core.tables import ResultTable
from eigenlens_engine.export import methods
from eigenlens_engine.methods.pca import new_data as new_rows
from eigenlens_engine.methods.pca import outliers as screening
from eigenlens_engine.methods.pca import outputs
from eigenlens_engine.methods.pca.meaning import outputs as meaning
from eigenlens_engine.methods.pca.meaning.formula import component_formula
from eigenlens_engine.methods.pca.retention.stages import retention, retention_table
from eigenlens_engine.methods.pca.stages import kept_positions, pca_kept
from eigenlens_engine.methods.predict.fisher import outputs as fisher
from eigenlens_engine.methods.selection import outputs as picks
from eigenlens_engine.methods.selection import sentences
from eigenlens_engine.methods.selection.shift import stages as shift_stages
from eigenlens_engine.methods.selection.stages import choice, current_method
from eigenlens_engine.methods.selection.validation.stages import verdict
from eigenlens_engine.settings.selection import MrmrForm
from eigenlens_engine.stages import Run
from eigenlens_widgets.panels.pca import discriminant_figures, figures, how_many
from eigenlens_widgets.panels.pca.outliers import distances_figure
from eigenlens_widgets.panels.pca.scores import full_score_figure
from eigenlens_widgets.panels.selection import validation_figures
from eigenlens_widgets.panels.selection.mrmr_page import mrmr_view

_MOST_DETAILED = 50_000  # loadings and scores; the tables that explain them are three times as large


def components(run: Run, section: Section) -> None:
    section.findings.append(outputs.variance_sentence(pca_kept(run)))
    section.findings += [component_formula(run, place, most_terms=5) for place in kept_positions(run)[:2]]
    section.methods.append(methods.components(run))
    section.tables += [outputs.variance_table(run), outputs.scores_table(run), outputs.loadings_table(run)]
    section.draw(run, full_score_figure, outputs.plane_sentence(run))
    section.draw(run, figures.scree_figure, "The share of the variance that each component carries.")
    section.draw(run, figures.loadings_figure, "The weights of the features in the components of the score plot.")
    section.show(section.tables[0], section.tables[2])
    if pca_kept(run).components.size + section.tables[1].n_rows * pca_kept(run).n_components <= _MOST_DETAILED:
        section.tables += meaning.tables(run)
    else:
        text = "The tables of cos², contributions and formulas are left out for their size. The PCA tab saves them."
        run.note(Notice("details-left-out", text))
    if run.read(lambda recipe: recipe.pca_view.meaning.varimax):
        section.tables += [meaning.varimax_loadings_table(run), meaning.varimax_scores_table(run)]
        section.show(section.tables[-2])


def count(run: Run, section: Section) -> None:
    section.findings.append(retention(run).sentence)
    section.methods.append(methods.component_count(run))
    section.tables.append(retention_table(run))
    section.draw(run, how_many.rules_figure, "Each component's variance, and what the rules compare it with.")
    section.show(*section.tables)


def outliers(run: Run, section: Section) -> None:
    section.findings.append(screening.outlier_sentence(run))
    section.methods.append(methods.outliers(run))
    section.tables.append(table := screening.outlier_table(run))
    section.draw(run, distances_figure, "T² is the distance along the components, and Q the distance from them.")
    found = screening.outliers(run)
    beyond = np.flatnonzero(found.beyond(0.95))
    order = beyond[np.argsort(-found.remoteness[beyond], kind="stable")]
    columns = [*table.columns[:-3][:3], *table.columns[-3:]]
    furthest = [(name, np.asarray(cells)[order]) for name, cells in columns]
    section.show(ResultTable("Rows beyond a limit, the furthest first", furthest))


def new_data(run: Run, section: Section) -> None:
    section.findings.append(new_rows.new_rows_sentence(run))
    section.tables.append(new_rows.new_rows_table(run))
    section.show(*section.tables)


def discriminant(run: Run, section: Section) -> None:
    section.findings.append(fisher.accuracy_sentence(run))
    section.methods.append(methods.discriminant(run))
    section.tables += fisher.tables(run)
    caption = "The rows that the discriminant was fitted to, which look better separated than new ones would."
    section.draw(run, discriminant_figures.lda_figure, caption)
    section.draw(run, discriminant_figures.coefficients_figure, "The weights of the features in the discriminants.")
    section.show(fisher.separation_table(run), fisher.confusion_table(run))


def selection(run: Run, section: Section) -> None:
    method = current_method(run)
    section.findings.append(sentences.choice_sentence(choice(run, method)))
    section.methods.append(methods.selection(run))
    section.show(ResultTable("Selected features", picks.picks_table(run, method).columns[:6]), whole_rows=100)
    if method in get_args(MrmrForm) and method == run.read(lambda recipe: recipe.selection.form):
        section.draw(run, lambda run: mrmr_view(run).relevance, "The picks, and the best of those passed over.")
        section.draw(run, lambda run: mrmr_view(run).redundancy, "How much each pick repeats each other one.")
    section.tables += picks.selection_tables(run)


def validation(run: Run, section: Section) -> None:
    result = verdict(run)
    section.findings += [sentences.verdict_sentence(result), sentences.suggestion_sentence(result)]
    section.methods.append(methods.validation(run))
    section.tables += picks.validation_tables(result)
    caption = "The honest curve selects again inside each fold. The leaky one selects on all rows, and flatters."
    section.draw(run, lambda _: validation_figures.curve_figure(result), caption)
    section.draw(run, lambda _: validation_figures.frequency_figure(result), "A steady pick is made in every fold.")
    section.show(section.tables[0])


def shift(run: Run, section: Section) -> None:
    result = shift_stages.shift(run)
    section.findings.append(sentences.shift_sentence(result))
    section.tables.append(picks.shift_table(result))
    section.show(*section.tables)
