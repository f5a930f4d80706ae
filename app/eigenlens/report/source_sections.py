"""The sections on the data itself, and on pictures, texts and camera events."""

from dataclasses import replace
from functools import partial

from eigenlens.report.contents import Section
from eigenlens_engine.core.notices import counted
from eigenlens_engine.core.tables import ResultTable
from eigenlens_engine.export import account, methods
from eigenlens_engine.methods.camera import outputs as camera_outputs
from eigenlens_engine.methods.faces import outputs as face_outputs
from eigenlens_engine.methods.faces.evaluation import evaluation
from eigenlens_engine.methods.faces.stages import gallery
from eigenlens_engine.methods.texts import outputs as text_outputs
from eigenlens_engine.methods.texts.summary import text_classes
from eigenlens_engine.prepare.facts import column_facts, columns_table, size_sentence
from eigenlens_engine.prepare.health import health
from eigenlens_engine.prepare.stages import full_table, prepared
from eigenlens_engine.sources.current import open_source
from eigenlens_engine.sources.loading import source_stream
from eigenlens_engine.stages import Run
from eigenlens_widgets.panels.data.camera.figures import cleaned_figure
from eigenlens_widgets.panels.data.figures import missing_figure
from eigenlens_widgets.panels.data.text.page import lengths_figure
from eigenlens_widgets.panels.data.text.words import words_figure
from eigenlens_widgets.panels.eigenfaces import figures as face_figures
from eigenlens_widgets.panels.eigenfaces.tiles import eigenface_tiles
from eigenlens_widgets.plots.tiles import Tiles

_MOST_FACES = 21


def data(run: Run, section: Section) -> None:
    section.facts += account.source_facts(run)
    if open_source(run).kind == "images":
        section.findings.append(face_outputs.gallery_sentence(gallery(run), None))
        return
    table = full_table(run)
    columns = column_facts(table)
    section.findings.append(_in_sample(run, size_sentence(table, columns)))
    section.facts += account.role_facts(run)
    section.tables.append(columns_table(columns))
    section.show(section.tables[-1])
    if any(column.n_missing for column in columns if column.role == "feature"):
        section.draw(run, missing_figure, "Where values are missing, before any filling.")


def preparation(run: Run, section: Section) -> None:
    section.steps = section.methods = account.preparation_steps(run)
    if open_source(run).kind == "images":
        return
    result = prepared(run)
    section.steps += account.feature_steps(run, {notice.code for notice in result.preparer.notices})
    size = f"{counted(result.data.n_samples, 'sample')} and {counted(len(result.features), 'feature')}"
    checks = health(run)
    start = f"{size} are analysed{'' if section.steps else ' as they were read'}."
    section.findings.append(_in_sample(run, f"{start} {checks.sentence}"))
    rows = [(check.title, check.level, check.text) for check in checks.checks]
    columns = zip(("check", "result", "detail"), zip(*rows, strict=True), strict=True)
    section.tables.append(ResultTable("Health checks", list(columns)))
    section.show(section.tables[-1])


def _in_sample(run: Run, text: str) -> str:
    stream = source_stream(run)
    if stream is None or stream.n_rows == stream.sample.n_samples:
        return text
    return f"In a random sample of the {stream.n_rows:,} rows, which are read from disk: {text}"


def texts(run: Run, section: Section) -> None:
    section.findings += [text_outputs.lengths_sentence(run), text_outputs.words_sentence(run)]
    section.tables += text_outputs.tables(run)
    section.draw(run, lengths_figure, "The lengths of the texts.")
    for side in range(min(len(text_classes(run)), 2)):
        section.draw(run, partial(words_figure, side=side), "The commonest long words of this class.")
    section.show(text_outputs.classes_table(run))


def camera(run: Run, section: Section) -> None:
    section.findings += camera_outputs.showers_sentence(run).splitlines()
    section.methods.append(methods.CAMERA)
    section.tables += camera_outputs.tables(run)
    section.draw(run, cleaned_figure, "One camera image after cleaning, with its Hillas ellipse.")
    section.show(camera_outputs.sizes_table(run), camera_outputs.images_table(run))


def eigenfaces(run: Run, section: Section) -> None:
    section.findings.append(face_outputs.gallery_sentence(gallery(run), face_outputs.model_in_use(run)))
    section.methods.append(methods.eigenfaces(run))
    section.tables += face_outputs.tables(run)
    section.draw(run, _first_eigenfaces, "In an eigenface, mid-grey is zero.")
    section.draw(run, face_figures.scree_figure, "The share of the variance that each eigenface carries.")
    section.draw(run, face_figures.map_figure, "Each picture's scores on two eigenfaces.")
    section.show(face_outputs.variance_table(run))


def recognition(run: Run, section: Section) -> None:
    section.findings.append(face_outputs.evaluation_sentence(evaluation(run, from_curves=True)))
    section.methods.append(methods.recognition(run))
    section.tables += face_outputs.evaluation_tables(run)
    section.draw(run, face_figures.accuracy_figure, "Each method on pictures that were held out of its fit.")
    section.draw(run, face_figures.confusion_figure, "Who the held-out pictures were taken for.")


def _first_eigenfaces(run: Run) -> Tiles:
    tiles = eigenface_tiles(run)
    return replace(tiles, captions=tiles.captions[:_MOST_FACES], details=tiles.details[:_MOST_FACES])
