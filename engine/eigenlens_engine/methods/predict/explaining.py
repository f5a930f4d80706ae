"""Why a model predicts as it does: the weight of each feature, and the plane of its scores."""

from dataclasses import dataclass

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.core.progress import Progress
from eigenlens_engine.maths.pls import PlsModel, inverse, projected
from eigenlens_engine.methods.predict.models.fits import Forest, Linear
from eigenlens_engine.methods.predict.models.fitting import Spec
from eigenlens_engine.methods.predict.setting_up import task_of
from eigenlens_engine.methods.predict.stages import final, has_test_set, naming, positive_code, test_block
from eigenlens_engine.methods.predict.validation import repeats_of, validation
from eigenlens_engine.stages import Run, stage
from eigenlens_engine.validate.crossing import held_out


@stage
def component_model(run: Run, least: int = 1) -> PlsModel | None:
    found = validation(run)
    if not found.spec.has_components:
        return None
    count = max(found.choice, least)
    return found.spec.components(final(run).block.values, task_of(run).responses, count, run.progress)


def vip(run: Run) -> Floats | None:
    return model.vip if (model := component_model(run)) else None


def importances(run: Run) -> Floats | None:
    return fit.importances if isinstance(fit := final(run).fit, Forest) else None


def output_names(run: Run) -> tuple[str, ...]:
    task = task_of(run)
    return task.target.labels or task.names


def linear_terms(run: Run) -> tuple[Floats, Floats] | None:
    """The intercepts, and the coefficients as features by outputs. Of two classes, those of the one to find."""
    if not isinstance(fit := final(run).fit, Linear):
        return None
    terms, named = np.vstack([fit.level - fit.mean @ fit.coefficients, fit.coefficients]), naming(run)
    if len(named.labels) == 2:  # log odds, where the model has them
        own, other = terms[:, [named.positive]], terms[:, [1 - named.positive]]
        terms = own - other if validation(run).spec.gives_probabilities else own
    return terms[0], terms[1:]


def term_names(run: Run) -> tuple[str, ...]:
    named = naming(run)
    return (named.labels[named.positive],) if len(named.labels) == 2 else output_names(run)


@dataclass(frozen=True, eq=False)
class Plane:
    titles: tuple[str, str]
    fitted: Floats  # rows by 2
    unseen: Floats  # of the test set if there is one, and else of each row when it was held out
    loadings: Floats  # 2 by features
    covariances: Floats  # of each feature with the first score
    correlations: Floats


def _directions(spec: Spec, model: PlsModel, count: int, n_targets: int) -> Floats:
    """Features by 2. OPLS turns the same components, so that the first holds all that predicts."""
    rotations = model.rotations
    if spec.name == "opls":
        axes = np.linalg.svd(model.target_loadings[:count])[0].T
        axes = axes * np.where(axes[:, :1] < 0, -1, 1)
        second = model.weights[1] if n_targets == 1 or count == 1 else axes[1] @ rotations[:count]
        rotations = np.array([axes[0] @ rotations[:count], second])
    return (rotations[:2] * inverse(np.linalg.norm(rotations[:2], axis=1))[:, None] * model.factors).T


@stage
def plane(run: Run) -> Plane | None:
    if (model := component_model(run, 2)) is None:
        return None
    task, found, values = task_of(run), validation(run), final(run).block.values
    spec, count, n_targets = found.spec, int(found.choice), task.responses.shape[1] - task.target.is_class
    directions = _directions(spec, model, count, n_targets)
    fitted = projected(values, model.mean, directions)
    if fitted[:, 0] @ task.responses[:, positive_code(run)] < 0:
        directions, fitted = directions * [-1, 1], fitted * [-1, 1]

    def unseen_scores(training: Ints, test: Ints, progress: Progress) -> Floats:
        own, other = task.in_fold(training, test, progress)
        part = spec.components(own, task.responses[training], max(count, 2), progress)
        axes = _directions(spec, part, count, n_targets)
        signs = np.where((projected(own, part.mean, axes) * fitted[training]).sum(axis=0) < 0, -1, 1)
        return projected(other, part.mean, axes * signs)

    if has_test_set(run):
        unseen = projected(test_block(run).values, model.mean, directions)
    else:
        each = held_out(repeats_of(found.folds, task.n_rows)[0], unseen_scores, run.progress)
        unseen = each.predicted[np.argsort(each.rows)]
    products, sizes = fitted.T @ values - np.outer(fitted.sum(axis=0), model.mean), np.linalg.norm(fitted, axis=0)
    correlations = products[0] * inverse(values.std(axis=0) * len(values) ** 0.5 * sizes[0])
    titles = ("Component 1", "Component 2")
    if spec.name == "opls":
        titles = ("Predictive score", "Orthogonal score" if n_targets == 1 else "Second predictive score")
    scaled = products * model.factors
    # Standardised features would all lie on one line in an S-plot, so there they are Pareto-scaled.
    covariances = products[0] * model.factors ** (0.5 if spec.scale == "standard" else 1) / (len(values) - 1)
    return Plane(titles, fitted, unseen, scaled * inverse(sizes**2)[:, None], covariances, correlations)
