"""Parts of a whole that may be nothing."""

from dataclasses import dataclass

import numpy as np

from eigenlens_engine.core.arrays import Floats


@dataclass(frozen=True, eq=False)
class RowQuality:
    """Rows by components."""

    cos2: Floats  # the share of a row's squared distance from the centre that lies along the component
    contribution: Floats  # the row's percentage of the component's variance


def share(part: Floats, whole: Floats) -> Floats:
    """`part / whole`, and 0 where there is no whole."""
    return np.divide(part, whole, out=np.zeros(np.broadcast(part, whole).shape), where=whole > 0)
