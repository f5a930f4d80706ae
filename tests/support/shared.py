import json
from pathlib import Path

import numpy as np

SHARED = Path(__file__).resolve().parents[3] / "shared" / "data"


def reference(shared, name):
    return json.loads((shared / "reference" / f"{name}.json").read_text(encoding="utf-8"))


def aligned(columns, like):
    """`columns` with each one's sign turned to agree with the same column of `like`."""
    columns = np.asarray(columns)
    return columns * np.sign(np.sum(columns * np.asarray(like), axis=0))
