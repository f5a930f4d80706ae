"""The limits, intervals and tests of PCA."""

import numpy as np

from calibration.claim import Claim
from calibration.tables import TALL, WIDE, Shape
from eigenlens_engine.methods.pca.retention.stages import parallel_count


def finds_components(shape: Shape, rng: np.random.Generator) -> bool:
    return parallel_count(shape.draw(rng).run()).count > 0


CLAIMS = (Claim("Parallel analysis finds a component", 0.05, finds_components, (TALL, WIDE)),)
