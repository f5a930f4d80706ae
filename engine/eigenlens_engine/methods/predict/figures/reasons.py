"""Why it predicts as it does."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.figure import Axis, Bars, Curve, Figure, Guide, Labels, Layer, Points
from eigenlens_engine.core.figure_rows import sample_points
from eigenlens_engine.core.notices import listed
from eigenlens_engine.figures.by_feature import bar_figure, curve_figure, leading, peaks
from eigenlens_engine.methods.predict import explaining, stages
from eigenlens_engine.methods.predict.figures.quality import unseen_points, unseen_title
from eigenlens_engine.methods.predict.setting_up import spectrum_of, task_of
from eigenlens_engine.methods.predict.validation import validation
from eigenlens_engine.stages import Run

_MOST_BARS = 12
_MOST_SERIES = 8


def _by_feature(run: Run, title: str, label: str, series: Mapping[str, Floats]) -> Figure:
    features = stages.final(run).block.features
    if not task_of(run).plan and (spectrum := spectrum_of(run)):
        return curve_figure(title, Axis(label), features, spectrum, series)
    return bar_figure(title, Axis(label), features, series, _MOST_BARS if len(series) < 3 else 6, None)


def importance_figure(run: Run) -> Figure | None:
    if (found := explaining.importances(run)) is not None:
        return _by_feature(run, "Importance", "Share of the fall in impurity", {"": found})
    if (found := explaining.vip(run)) is None:
        return None
    figure = _by_feature(run, "VIP", "VIP", {"": found})
    return replace(figure, layers=[*figure.layers, Guide(1, vertical=figure.y.names is not None)])


def _weights(run: Run) -> Floats | None:
    """Outputs by features: the change for one standard deviation."""
    terms = explaining.linear_terms(run)
    return terms[1].T * stages.final(run).block.values.std(axis=0, ddof=1) if terms else None


def coefficients_figure(run: Run) -> Figure | None:
    if (terms := explaining.linear_terms(run)) is None or (weights := _weights(run)) is None:
        return None
    is_raw = validation(run).spec.scale == "none"
    names = explaining.term_names(run)
    series = dict(zip(names[:_MOST_SERIES], terms[1].T if is_raw else weights, strict=False))
    noun = "classes" if task_of(run).target.is_class else "targets"
    title = "Coefficients" + f" for {len(series)} of {len(names)} {noun}" * (len(series) < len(names))
    figure = _by_feature(run, title, "Coefficient" if is_raw else "Change for one standard deviation", series)
    if len(series) == 1 or not task_of(run).target.is_class:
        return figure
    # Each series is a class here, and so has that class's colour.
    layers = [
        replace(one, colour=names.index(one.name)) if isinstance(one, Bars | Curve) and one.name in series else one
        for one in figure.layers
    ]
    return replace(figure, layers=layers)


def loadings_figure(run: Run) -> Figure | None:
    if (plane := explaining.plane(run)) is None:
        return None
    return _by_feature(run, "Loadings", "Loading", dict(zip(plane.titles, plane.loadings, strict=True)))


def s_plot(run: Run) -> Figure | None:
    if (plane := explaining.plane(run)) is None:
        return None
    names, x, y = stages.final(run).block.features, plane.covariances, plane.correlations
    top = leading((x * y)[None], 6)
    layers: list[Layer] = [
        Guide(0),
        Guide(0, vertical=False),
        Points(x, y, "muted", size=5, describe=names.__getitem__),
    ]
    layers += [Points(x[top], y[top], "accent", size=6), Labels(x[top], y[top], [names[at] for at in top])]
    across = Axis(f"Covariance with the first score{' (Pareto-scaled)' * (validation(run).spec.scale == 'standard')}")
    return Figure("S-plot", across, Axis("Correlation"), layers)


def _scores_figure(title: str, plane: explaining.Plane, points: Points) -> Figure:
    """Both have the same axes, or the held-out scores would look as far apart as the fitted ones."""
    both = np.vstack([plane.fitted, plane.unseen])
    margins = np.where(np.ptp(both, axis=0) > 0, np.ptp(both, axis=0) / 15, 1)
    ends = zip(both.min(axis=0) - margins, both.max(axis=0) + margins, strict=True)
    x, y = (Axis(name, limits=limits) for name, limits in zip(plane.titles, ends, strict=True))
    return Figure(title, x, y, [points], equal_aspect=True)


def fitted_scores_figure(run: Run) -> Figure | None:
    if (plane := explaining.plane(run)) is None:
        return None
    return _scores_figure("Fitted scores: flattering", plane, sample_points(task_of(run).block.data, *plane.fitted.T))


def unseen_scores_figure(run: Run) -> Figure | None:
    if (plane := explaining.plane(run)) is None:
        return None
    points = unseen_points(run, stages.headline_scores(run).data, *plane.unseen.T)
    return _scores_figure(f"{unseen_title(run)}: what to expect", plane, points)


def reasons_sentence(run: Run) -> str:
    spec, features = validation(run).spec, stages.final(run).block.features
    measures = (explaining.vip(run), explaining.importances(run), _weights(run))
    if (found := next((one for one in measures if one is not None), None)) is None:
        return "An SVM with a radial kernel has no weight for each feature. Choose the linear kernel, or another model."
    sizes = np.abs(np.atleast_2d(found)).max(axis=0)
    is_curve = not task_of(run).plan and spectrum_of(run)
    names = listed([features[at] for at in (peaks(sizes) if is_curve else leading(sizes[None], 4))])
    scores = " Fitted scores follow the target even in noise, so go by the unseen ones." * spec.has_components
    return f"{spec.title} leans most on {names}.{scores}"


def reasons_headline(run: Run) -> str:
    doubt = "The model is no better than chance, so these weights mean nothing. " * stages.is_doubtful(run)
    return doubt + reasons_sentence(run)
