"""Exact PCA, scores included, beside scikit-learn's exact and default solvers and the bare product."""

import sys

import numpy as np
from harness import extra_megabytes, print_ratio, timed
from sklearn.decomposition import PCA

from eigenlens_engine import pca
from eigenlens_engine.maths.pca import fit_pca

CASES = {"tall": (1_000_000, 100, 10, 20), "square": (3000, 4400, 100, 10), "wide": (100, 50_000, 10, 20)}


def table(n_rows: int, n_columns: int) -> np.ndarray:
    """Up to 300 latent factors of falling strength under noise, off centre."""
    rng = np.random.default_rng(0)
    rank = min(n_rows, n_columns, 300)
    factors = rng.standard_normal((n_rows, rank)) / np.arange(1, rank + 1) ** 0.7
    values = factors @ rng.standard_normal((rank, n_columns))
    values += 0.3 * rng.standard_normal(values.shape) + 5
    return values


def compare(n_rows: int, n_columns: int, k: int, target: float) -> None:
    values = table(n_rows, n_columns)
    job = f"PCA {n_rows:,} x {n_columns:,}, k={k}"
    ours, result = timed(lambda: pca(values, k), 5)
    for solver in ("full", "auto"):
        peer = PCA(k, svd_solver=solver, random_state=0)
        seconds, scores = timed(lambda peer=peer: peer.fit_transform(values), 1 if solver == "full" else 5)
        error = np.abs(peer.explained_variance_ / result.explained_variance - 1).max()
        if solver == "full":
            assert error < 1e-9 and np.allclose(np.abs(scores), np.abs(result.scores), atol=1e-6), "answers differ"
        print_ratio(
            job,
            ours,
            f"scikit-learn {solver} (variances off by {error:.0e})",
            seconds,
            target if solver == "full" else None,
        )
    if n_rows > n_columns:
        fit, floor = timed(lambda: fit_pca(values, k), 5)[0], timed(lambda: values.T @ values, 5)[0]
        print(f"{job}: the fit alone {fit:.3g} s; the bare product {floor:.3g} s; {fit / floor:.2f} of it (target 1.3)")
    scores_size = result.scores.nbytes / 1e6
    extra, peer_extra = extra_megabytes(lambda: pca(values, k)), extra_megabytes(lambda: PCA(k).fit_transform(values))
    print(
        f"{job}: {extra - scores_size:.0f} MB beyond the scores, for {values.nbytes / 1e6:.0f} MB of data; "
        f"scikit-learn auto {peer_extra - scores_size:.0f} MB"
    )


if __name__ == "__main__":
    for name in sys.argv[1:] or CASES:
        compare(*CASES[name])
