"""PERMANOVA beside scikit-bio's, and NMDS beside scikit-learn's."""

from functools import partial

import numpy as np
from harness import print_ratio, timed
from scipy.spatial.distance import squareform
from skbio import DistanceMatrix
from skbio.stats.distance import permanova as peer_permanova
from sklearn.manifold import smacof

from eigenlens_engine.associations.permutations import permanova
from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.maths.distances import gower, principal_coordinates, row_distances
from eigenlens_engine.methods.maps.scaling import nmds
from eigenlens_engine.validate.chance import shuffles
from eigenlens_engine.validate.folds import Folds, Target

N_PERMUTATIONS = 9999


def groups(job: str, square: Floats, codes: Ints, target: float | None = None) -> None:
    """Our time includes the test of dispersion, and the peer's does not."""

    def tested() -> float:
        drawn = shuffles(Target("", codes), Folds(()), N_PERMUTATIONS)
        return permanova(gower(square**2), codes, drawn)[0].f

    ours, f = timed(tested, repeats=1)
    theirs, found = timed(partial(peer_permanova, DistanceMatrix(square), codes, permutations=N_PERMUTATIONS), 1)
    np.testing.assert_allclose(f, found["test statistic"], rtol=1e-6)
    print_ratio(f"PERMANOVA, 1,000 rows in {job}", ours, "scikit-bio", theirs, target)


def scaling(counts: Floats) -> None:
    square = squareform(pairs := row_distances(counts, "bray"))
    ours, found = timed(lambda: nmds(pairs, principal_coordinates(square**2, 2), 0), repeats=1)
    theirs, (_, stress) = timed(partial(smacof, square, metric=False, n_init=found.n_starts, random_state=0), 1)
    print_ratio(
        f"NMDS, {len(counts)} rows (stress {found.stress:.3f}; peer {stress:.3f})", ours, "scikit-learn", theirs
    )


def main() -> None:
    rng, rows = np.random.default_rng(0), np.arange(1000)
    sites, species = rng.random((1000, 1, 2)), rng.random((200, 2))
    counts = rng.poisson(5 * np.exp(-10 * ((sites - species) ** 2).sum(axis=2))).astype(float)
    square = squareform(row_distances(counts, "bray"))
    groups("4 groups", square, rows % 4, target=1)
    # Our cost grows with the number of large groups, and peaks where they are too large to look up pair by pair.
    groups("15 groups", square, rows % 15)
    groups("one large group and 250 pairs", square, np.maximum(rows // 2 - 249, 0))
    scaling(counts[:300])


if __name__ == "__main__":
    main()
