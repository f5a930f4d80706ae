"""The results of eigenfaces as tables, as picture files and in words."""

from pathlib import Path

import numpy as np

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.files import replacing
from eigenlens_engine.core.notices import counted
from eigenlens_engine.core.tables import ResultTable
from eigenlens_engine.maths.pca import PcaModel
from eigenlens_engine.methods.faces.evaluation import Evaluation, curves, evaluation
from eigenlens_engine.methods.faces.matching import Metric
from eigenlens_engine.methods.faces.recognition import Recognised, recognised
from eigenlens_engine.methods.faces.reconstruction import Reconstruction
from eigenlens_engine.methods.faces.stages import components_in_use, eigenfaces, gallery
from eigenlens_engine.methods.pca.outputs import component_names
from eigenlens_engine.settings.faces import DISTANCE_NAMES, METHOD_NAMES
from eigenlens_engine.sources.pictures.framing import size_text
from eigenlens_engine.sources.pictures.pictures import Pictures
from eigenlens_engine.stages import Run

MOST_CONFUSED_PEOPLE = 1000


def model_in_use(run: Run) -> PcaModel:
    return eigenfaces(run).model.first(components_in_use(run))


def gallery_sentence(pictures: Pictures, model: PcaModel | None) -> str:
    sentence = (
        f"{counted(len(pictures), 'picture')} of {counted(pictures.n_people, *pictures.nouns)} ({pictures.origin}), "
        f"{size_text(pictures.frame.size)} = {counted(pictures.values.shape[1], 'pixel')} each."
    )
    if model is None:
        return sentence
    carry = "carries" if model.n_components == 1 else "carry"
    share = model.explained_variance_ratio.sum()
    return f"{sentence} {counted(model.n_components, 'eigenface')} {carry} {share:.1%} of the variance."


def reconstruction_sentence(result: Reconstruction) -> str:
    count = result.count
    return (
        f"From {counted(count, 'number')} instead of {counted(result.original.size, 'pixel')}, the error is "
        f"{result.error:.1%} of the grey range. The gallery then needs {result.storage:.1%} "
        "of its storage."
    )


def map_sentence(run: Run) -> str:
    shares = eigenfaces(run).model.explained_variance_ratio
    asked = run.read(lambda recipe: (recipe.faces.view.x, recipe.faces.view.y))
    shown = sum(shares[number - 1] for number in {min(number, len(shares)) for number in asked})
    caution = "; pictures that are neighbours here may differ in the rest" if shown < 0.9 else ""
    return f"This map shows {shown:.1%} of the variance{caution}."


def answer_text(pictures: Pictures, result: Recognised) -> str:
    if result.verdict == "match":
        return pictures.person(result.ranking[0])
    if pictures.nouns[0] == "person":
        return "Unknown person" if result.verdict == "unknown" else "Not a face"
    return "Unknown class" if result.verdict == "unknown" else "Unlike the gallery"


def recognition_sentence(pictures: Pictures, result: Recognised) -> str:
    answer, nearest = answer_text(pictures, result), pictures.person(result.ranking[0])
    distance, threshold = f"{result.distances[0]:.3g}", f"the threshold of {result.unknown_beyond:.3g}"
    if result.is_blank:
        sentence = f"{answer}: the picture is blank."
    elif result.verdict == "not a face":
        sentence = (
            f"{answer}: the eigenfaces miss it by {result.off_face:.1%} of the grey range, "
            f"beyond the threshold of {result.not_face_beyond:.1%}."
        )
    elif result.verdict == "unknown":
        sentence = f"{answer}: no close match. The nearest, “{nearest}”, is at {distance}, beyond {threshold}."
    else:
        sentence = f"Recognised as “{answer}”, at a distance of {distance}, within {threshold}."
    if result.probe.position is None:
        return sentence
    truth, shown = pictures.person(result.probe.position), result.listed(farthest=False)[0]
    n_same = sum(pictures.person(position) == truth for position in shown)
    return f"{sentence} It was held out and shows “{truth}”, like {n_same} of its {len(shown)} nearest."


def metric_text(metric: Metric) -> str:
    method, distance = METHOD_NAMES[metric.method], DISTANCE_NAMES[metric.distance]
    if metric.method == "pixels":
        return f"{method}, {'Euclidean' if metric.distance == 'mahalanobis' else distance}"
    used = f"components {metric.skip + 1} to {metric.count}" if metric.skip else counted(metric.count, "component")
    return f"{method}, {used}" if metric.method == "svm" else f"{method}, {used}, {distance}"


def evaluation_sentence(result: Evaluation) -> str:
    n_tested = len(result.tested)
    return (
        f"{metric_text(result.metric)}: {result.accuracy:.1%} right ({n_tested - len(result.mistakes):,} of "
        f"{n_tested:,} held-out pictures; {result.description}). Always naming the commonest gives "
        f"{result.baseline:.1%}."
    )


def variance_table(run: Run) -> ResultTable:
    model = model_in_use(run)
    shares = model.explained_variance_ratio
    columns = [("variance", model.explained_variance), ("share", shares), ("cumulative share", np.cumsum(shares))]
    return ResultTable("Eigenface variance", [("component", component_names(len(shares))), *columns])


def scores_table(run: Run) -> ResultTable:
    pictures, count = gallery(run), components_in_use(run)
    people = [pictures.person(position) for position in range(len(pictures))]
    scores = zip(component_names(count), eigenfaces(run).scores.T, strict=False)
    return ResultTable(
        "Face scores", [("row", pictures.row_ids + 1), ("file", pictures.paths), ("person", people), *scores]
    )


def eigenfaces_table(run: Run) -> ResultTable:
    model = model_in_use(run)
    rows, columns = np.indices(gallery(run).shape).reshape(2, -1)
    axes = zip(component_names(model.n_components), model.components, strict=True)
    return ResultTable("Eigenfaces", [("pixel row", rows), ("pixel column", columns), ("mean", model.mean), *axes])


def matches_table(run: Run) -> ResultTable:
    pictures = gallery(run)
    positions, distances = recognised(run).listed(run.read(lambda recipe: recipe.faces.recognition.farthest))
    return ResultTable(
        "Matches",
        [
            ("path", [pictures.paths[position] for position in positions]),
            ("person", [pictures.person(position) for position in positions]),
            ("distance", distances),
        ],
    )


def evaluation_tables(run: Run) -> list[ResultTable]:
    pictures, result = gallery(run), evaluation(run, from_curves=True)
    names, paths = np.array(pictures.people.labels, dtype=object), np.array(pictures.paths, dtype=object)
    points = [
        (METHOD_NAMES[curve.method], count or None, accuracy)
        for curve in curves(run)
        for count, accuracy in zip(curve.counts.tolist(), curve.accuracies, strict=True)
    ]
    answers = [
        ("file", paths[result.tested]),
        ("person", names[result.truth]),
        ("named as", names[result.named]),
        ("nearest picture", paths[result.neighbours]),
    ]
    accuracy = list(zip(("method", "components", "accuracy"), zip(*points, strict=True), strict=True))
    found = [ResultTable("Face accuracy", accuracy), ResultTable("Face predictions", answers)]
    if pictures.n_people <= MOST_CONFUSED_PEOPLE:
        people, counts = result.confusion()
        columns = zip(names[people], counts.T, strict=True)
        found.append(ResultTable("Face confusion", [("true person", names[people]), *columns]))
    return found


def tables(run: Run) -> list[ResultTable]:
    return [variance_table(run), scores_table(run), eigenfaces_table(run)]


def eigenface_image(model: PcaModel, position: int, shape: tuple[int, int]) -> Floats:
    """From 0 to 1, with zero as mid-grey. The few most extreme pixels saturate, so that the rest has contrast."""
    axis = model.components[position]
    sizes = np.abs(axis)
    peak = np.quantile(sizes[:: max(len(axis) // 5000, 1)], 0.998) or sizes.max()
    return np.clip(0.5 + 0.5 * axis / peak, 0, 1).reshape(shape)


def write_pictures(run: Run, folder: Path) -> None:
    """The mean face and the eigenfaces in use, as PNG."""
    from eigenlens_engine.sources.pictures.decoding import png_bytes

    pictures, model = gallery(run), model_in_use(run)
    black, white = pictures.levels
    images = {"mean_face": (model.mean.reshape(pictures.shape) - black) / (white - black)}
    for position in range(model.n_components):
        images[f"eigenface_{position + 1:03}"] = eigenface_image(model, position, pictures.shape)
    for done, (name, image) in enumerate(images.items()):
        run.progress(done / len(images), "Writing the eigenfaces")
        with replacing(folder / f"{name}.png") as draft:
            draft.write_bytes(png_bytes(image.astype(np.float32)))
