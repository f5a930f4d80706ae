"""Four classes of 15 samples, each raised in the three features that bear its letter."""

import numpy as np
import pandas as pd

from eigenlens_engine.settings.source import Source


def planted(apart=8):
    classes = np.arange(60) % 4
    values = np.random.default_rng(0).normal(size=(60, 12)) + apart * (classes[:, None] == np.arange(12) // 3)
    frame = pd.DataFrame(values, columns=[f"{letter}_{word}" for letter in "abcd" for word in ("low", "mid", "top")])
    frame.insert(0, "class", [f"type {'abcd'[code]}" for code in classes])
    frame.insert(0, "sample", [f"s{row}" for row in range(60)])
    return frame


def planted_source(frame=None, apart=8):
    return Source(pasted=(planted(apart) if frame is None else frame).to_csv(index=False))
