"""scikit-learn's estimators, as the search and the validation use them."""

import warnings
from typing import Any

import numpy as np

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.errors import SettingsError
from eigenlens_engine.settings.selection import Estimator
from eigenlens_engine.validate.folds import Target

NEIGHBOURS = 5
TREES = 50
_FARTHEST = 1e30  # in standard deviations; trees work in float32


def estimator_title(estimator: Estimator, target: Target) -> str:
    linear = "LDA" if target.is_class else "least squares"
    others = {"logistic": "logistic regression", "neighbours": "nearest neighbours", "forest": "random forest"}
    return others.get(estimator, linear)


def check_estimator(estimator: str, target: Target) -> None:
    if estimator == "logistic" and not target.is_class:
        raise SettingsError(f"Logistic regression needs classes, and “{target.name}” is a number. Use least squares.")


def predictions(estimator: Estimator, training: Floats, target: Target, test: Floats, balanced: bool) -> Floats:
    """For each test row, a probability for each class or one predicted value. `balanced` weighs classes equally."""
    centre, spread = training.mean(axis=0), training.std(axis=0)
    spread[spread == 0] = 1
    training, test = (training - centre) / spread, np.clip((test - centre) / spread, -_FARTHEST, _FARTHEST)
    sizes = target.class_sizes if target.is_class else None
    if sizes is not None and np.count_nonzero(sizes) == 1:
        return np.tile((sizes > 0) * 1.0, (len(test), 1))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # slow convergence on separable classes; classes of one row
        model = _model(estimator, target, balanced).fit(training, target.values)
        if sizes is None:
            return np.asarray(model.predict(test))[:, None]
        chances = np.zeros((len(test), len(sizes)))
        chances[:, model.classes_] = model.predict_proba(test)
    if balanced and estimator != "logistic":
        chances /= np.maximum(sizes, 1)
        chances /= chances.sum(axis=1, keepdims=True)
    return chances


def _model(estimator: Estimator, target: Target, balanced: bool) -> Any:
    from sklearn import ensemble, linear_model, neighbors

    if estimator == "logistic":
        return linear_model.LogisticRegression(class_weight="balanced" if balanced else None)
    if estimator == "neighbours":
        nearest = neighbors.KNeighborsClassifier if target.is_class else neighbors.KNeighborsRegressor
        return nearest(min(NEIGHBOURS, len(target.values)))
    forest = ensemble.RandomForestClassifier if target.is_class else ensemble.RandomForestRegressor
    return forest(TREES, random_state=0)
