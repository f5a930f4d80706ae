"""Cross-validated PLS beside scikit-learn and ikpls."""

import importlib.util
import warnings

import numpy as np
from harness import extra_megabytes, print_ratio, timed
from sklearn.cross_decomposition import PLSRegression
from sklearn.model_selection import KFold

from eigenlens_engine import pls
from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.settings.pca import Scale


def table(n_rows: int, n_columns: int, n_targets: int = 1, unkind: bool = False) -> tuple[Floats, Floats]:
    """Unkind data has a large offset, columns of very different sizes, and lies in memory column by column."""
    random = np.random.default_rng(0)
    hidden = random.normal(size=(n_rows, 12))
    values = hidden @ random.normal(size=(12, n_columns)) + random.normal(size=(n_rows, n_columns))
    targets = hidden @ random.normal(size=(12, n_targets)) + random.normal(size=(n_rows, n_targets))
    return np.asfortranarray(values * np.logspace(-3, 3, n_columns) + 1e5) if unkind else values, targets


def by_scikit_learn(values: Floats, targets: Floats, count: int, folds: int, scale: Scale) -> float:
    predicted = np.empty_like(targets)
    for training, test in KFold(folds).split(values):
        spread = values[training].std(axis=0) if scale == "standard" else None
        own, other = (values[rows] if spread is None else values[rows] / spread for rows in (training, test))
        model = PLSRegression(count, scale=False, tol=1e-6 if targets.shape[1] == 1 else 1e-12, max_iter=5000)
        predicted[test] = model.fit(own, targets[training]).predict(other)
    return float(np.sqrt(np.mean((predicted - targets) ** 2)))


def by_ikpls(values: Floats, targets: Floats, count: int, folds: int, scale: Scale) -> float:
    from ikpls.numpy import PLS

    predicted = np.empty_like(targets)
    for training, test in KFold(folds).split(values):
        model = PLS(algorithm=1 if len(values) < values.shape[1] else 2, scale_X=scale == "standard", scale_Y=False)
        model.fit(values[training], targets[training], count)
        predicted[test] = model.predict(values[test], n_components=count)
    return float(np.sqrt(np.mean((predicted - targets) ** 2)))


def compare(
    job: str, data: tuple[Floats, Floats], folds: int, shuffles: int, scale: Scale, target: float | None
) -> None:
    """A peer is timed once, and charged as much again for each shuffle."""
    count = 10
    ours, found = timed(lambda: pls(*data, count, scale, folds, shuffles))
    peers = {"scikit-learn": by_scikit_learn} | ({"ikpls": by_ikpls} if importlib.util.find_spec("ikpls") else {})
    for name, peer in peers.items():
        seconds, error = timed(lambda peer=peer: peer(*data, count, folds, scale), 1)  # type: ignore[misc]
        assert abs(error / found.rmse_by_components[-1] - 1) < 1e-5, (name, error, found.rmse_by_components[-1])
        print_ratio(job, ours, name, seconds * (1 + shuffles), target if name == "scikit-learn" else None)
    extra = extra_megabytes(lambda: pls(*data, count, scale, folds, shuffles))
    print(f"    {extra:.0f} MB beyond the data's {data[0].nbytes / 1e6:.0f} MB")


def main() -> None:
    warnings.simplefilter("ignore")
    compare("PLS 100 x 20,000, 5 folds, 999 permutations", table(100, 20_000), 5, 999, "none", 300)
    compare("PLS 100,000 x 200, 10 folds", table(100_000, 200), 10, 0, "none", 20)
    compare("Unkind 100 x 20,000, standardised, 4 targets", table(100, 20_000, 4, True), 5, 999, "standard", None)
    compare("Unkind 100,000 x 200, standardised", table(100_000, 200, 1, True), 10, 0, "standard", None)
    compare("Unkind 1,500 x 2,000, standardised", table(1500, 2000, 1, True), 5, 0, "standard", None)


if __name__ == "__main__":
    main()
