"""Each model's fit. A model has a path of settings, from the simplest on, among which the inner folds choose."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.progress import Progress
from eigenlens_engine.maths.lda import fit_lda
from eigenlens_engine.maths.pls import Kind, PlsModel, fit_pls, leading_axes, scaling_of
from eigenlens_engine.methods.predict.models.fits import Fit, Forest, Linear, Machine, radial
from eigenlens_engine.settings.pca import Scale
from eigenlens_engine.settings.predict import ModelName

N_TREES = 200
COSTS = (0.01, 0.1, 1.0, 10.0, 100.0, 1000.0)
KINDS: dict[ModelName, Kind] = {"pls": "pls", "opls": "pls", "pcr": "pcr"}  # OPLS predicts exactly as PLS does
CLASSIFIERS_ONLY = ("lda", "logistic")
_NEVER = -50.0  # the output for a class that the fitted rows lack
_TREES_AT_ONCE = 25
_MOST_SVM_STEPS = 200_000


@dataclass(frozen=True)
class Spec:
    """A model with its choices. Its targets have a column for each amount, or a 0/1 column for each class."""

    name: ModelName
    is_class: bool
    scale: Scale
    path: tuple[float, ...]  # numbers of components, or costs
    equal_priors: bool = False
    is_radial: bool = True
    shrinkage: float | None = None
    seed: int = 0

    @property
    def has_components(self) -> bool:
        return self.name in KINDS

    @property
    def gives_probabilities(self) -> bool:
        """Whether the outputs are their logarithms. If not, they are scaled on held-out rows."""
        return self.name in (*CLASSIFIERS_ONLY, "forest")

    @property
    def title(self) -> str:
        if self.has_components:
            return self.name.upper() + "-DA" * self.is_class
        return {"lda": "LDA", "logistic": "Logistic regression", "forest": "Random forest", "svm": "SVM"}[self.name]

    def components(self, values: Floats, targets: Floats, count: float, progress: Progress) -> PlsModel:
        return fit_pls(values, targets, int(count), self.scale, KINDS[self.name], progress)

    def fits(self, values: Floats, targets: Floats, settings: Sequence[float], progress: Progress) -> list[Fit]:
        if self.has_components:
            models = (self.components(values, targets, count, progress) for count in settings)
            return [Linear(one.mean, one.coefficients, one.target_mean * self._keeps_level) for one in models]
        if not np.ptp(targets, axis=0).any() or not np.ptp(values, axis=0).any():
            level = targets.mean(axis=0)
            level = np.log(level + np.exp(_NEVER)) if self.is_class else level
            return [Linear(values[0], np.zeros((values.shape[1], len(level))), level)] * len(settings)
        return _FITTERS[self.name](self, values, targets, settings, progress)

    @property
    def _keeps_level(self) -> bool:
        return not (self.is_class and self.equal_priors)

    @property
    def class_weight(self) -> str | None:
        return "balanced" if self.equal_priors else None


def _lda(spec: Spec, values: Floats, targets: Floats, settings: Sequence[float], progress: Progress) -> list[Fit]:
    model = fit_lda(values, targets.argmax(axis=1), targets.shape[1], spec.shrinkage, progress)
    priors = 0 if spec.equal_priors else np.log(np.maximum(model.counts, 1))
    level = np.where(model.counts > 0, priors - (model.centres**2).sum(axis=1) / 2, _NEVER)
    return [Linear(model.mean, model.coefficients.T @ model.centres.T, level)]


def _unit_scaled(spec: Spec, values: Floats) -> tuple[Floats, Floats, Floats]:
    """With a mean variance of 1, so that a cost means the same in any unit."""
    mean, factors, scaled = scaling_of(values, spec.scale)
    size = np.sqrt(np.vdot(scaled, scaled) / (len(values) * np.count_nonzero(factors)))
    return mean, factors / size, scaled / size


def _logistic(spec: Spec, values: Floats, targets: Floats, settings: Sequence[float], progress: Progress) -> list[Fit]:
    from sklearn.linear_model import LogisticRegression

    warnings.filterwarnings(
        "ignore", "newton-cg failed|.*[Ll]ine [Ss]earch|Rounding errors|The number of unique classes"
    )
    mean, factors, scaled = _unit_scaled(spec, values)
    back = None
    if len(values) < values.shape[1]:  # the penalty is blind to a rotation, and the rows span few directions
        sizes, axes = leading_axes(scaled @ scaled.T, len(values))
        sizes, axes = sizes[sizes > 0], axes[sizes > 0]
        back, scaled = axes @ scaled / sizes[:, None], axes.T * sizes
    fits: list[Fit] = []
    model = LogisticRegression(class_weight=spec.class_weight, solver="newton-cg", tol=1e-6, warm_start=True)
    for cost in settings:
        progress(None, "Fitting the logistic regression")
        model.set_params(C=cost).fit(scaled, targets.argmax(axis=1))
        found, offsets = model.coef_ if back is None else model.coef_ @ back, model.intercept_
        if len(model.classes_) == 2:
            found, offsets = np.vstack([-found, found]) / 2, np.append(-offsets, offsets) / 2
        coefficients, level = np.zeros((values.shape[1], targets.shape[1])), np.full(targets.shape[1], _NEVER)
        coefficients[:, model.classes_], level[model.classes_] = (found * factors).T, offsets
        fits.append(Linear(mean, coefficients, level))
    return fits


def _svm(spec: Spec, values: Floats, targets: Floats, settings: Sequence[float], progress: Progress) -> list[Fit]:
    from sklearn.svm import SVC, SVR

    warnings.filterwarnings("ignore", "Solver terminated early")
    mean, factors, scaled = _unit_scaled(spec, values)
    narrowing = np.count_nonzero(factors) ** -0.5  # scikit-learn's gamma="scale"
    factors, scaled = factors * narrowing, scaled * narrowing
    kernel = radial(scaled, scaled) if spec.is_radial else scaled @ scaled.T
    is_pair = spec.is_class and targets.shape[1] == 2
    fits: list[Fit] = []
    for cost in settings:
        duals, level = np.zeros(targets.shape), np.zeros(targets.shape[1])
        common = {"kernel": "precomputed", "C": cost, "max_iter": _MOST_SVM_STEPS}
        for place, column in list(enumerate(targets.T))[is_pair:]:
            progress(None, "Fitting the SVM")
            centre, spread = (0, 1) if spec.is_class else (column.mean(), column.std())
            if not np.ptp(column):
                level[place] = -1 if spec.is_class else centre
                continue
            model = SVC(class_weight=spec.class_weight, **common) if spec.is_class else SVR(**common)
            model.fit(kernel, (column - centre) / spread)
            duals[model.support_, place] = model.dual_coef_[0] * spread
            level[place] = model.intercept_[0] * spread + centre
        if is_pair:
            duals[:, 0], level[0] = -duals[:, 1], -level[1]
        used = duals.any(axis=1)
        if spec.is_radial:
            fits.append(Machine(mean, factors, scaled[used], duals[used], level))
        else:
            fits.append(Linear(mean, scaled.T @ duals * factors[:, None], level))
    return fits


def _forest(spec: Spec, values: Floats, targets: Floats, settings: Sequence[float], progress: Progress) -> list[Fit]:
    from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

    warnings.filterwarnings("ignore", "The number of unique classes")
    mean, factors, scaled = scaling_of(values, "standard")  # the trees take single precision
    common = {"random_state": spec.seed, "warm_start": True}
    if spec.is_class:
        truth, sizes = targets.argmax(axis=1), targets.sum(axis=0)
        weights = {code: len(truth) / size for code, size in enumerate(sizes) if size} if spec.equal_priors else None
        model = RandomForestClassifier(class_weight=weights, **common)
    else:
        truth = targets if targets.shape[1] > 1 else targets[:, 0]
        model = RandomForestRegressor(max_features=1 / 3, **common)
    single = scaled.astype(np.float32)
    for count in range(_TREES_AT_ONCE, N_TREES + 1, _TREES_AT_ONCE):
        progress(count / N_TREES, "Growing the forest")
        model.set_params(n_estimators=count).fit(single, truth)
    trees = [each.tree_ for each in model.estimators_]
    sizes = np.array([tree.node_count for tree in trees])
    roots = np.cumsum(sizes) - sizes
    children = np.vstack([np.column_stack([tree.children_left, tree.children_right]) for tree in trees])
    children = np.where(children < 0, np.arange(sizes.sum())[:, None], children + np.repeat(roots, sizes)[:, None])
    leaves = np.zeros((sizes.sum(), targets.shape[1]))
    found = np.vstack([tree.value.reshape(tree.node_count, -1) for tree in trees])
    leaves[:, model.classes_ if spec.is_class else slice(None)] = found
    features = np.maximum(np.concatenate([tree.feature for tree in trees]), 0)
    thresholds, importances = np.concatenate([tree.threshold for tree in trees]), model.feature_importances_
    return [Forest(mean, factors, roots, children, features, thresholds, leaves, importances, spec.is_class)]


_FITTERS: dict[str, Callable[[Spec, Floats, Floats, Sequence[float], Progress], list[Fit]]] = {
    "lda": _lda,
    "logistic": _logistic,
    "svm": _svm,
    "forest": _forest,
}
