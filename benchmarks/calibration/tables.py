"""Seeded tables of noise: independent columns, and classes that have nothing to do with them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from eigenlens_engine.core.arrays import Floats, Ints
from eigenlens_engine.recipe import Recipe
from eigenlens_engine.settings.source import Source
from eigenlens_engine.stages import Run


@dataclass(frozen=True)
class Shape:
    name: str
    rows: int
    columns: int
    noise: Literal["normal", "skewed", "rare"] = "normal"  # each has mean 0 and variance 1
    gaps: float = 0.0  # the share of cells that are missing
    minority: float = 0.5  # the share of subjects in the second class
    replicates: int = 1  # rows for each subject; 90% of their variance is the subject's

    def draw(self, rng: np.random.Generator, mixing: Floats | None = None) -> "Table":
        """`mixing` multiplies the noise, for claims about a structure that is known."""
        subjects = np.arange(self.rows) // self.replicates
        count = subjects[-1] + 1
        values = self._noise(rng, count)[subjects]
        if self.replicates > 1:
            values = 0.9**0.5 * values + 0.1**0.5 * self._noise(rng, self.rows)
        if mixing is not None:
            values = values @ mixing
        values[rng.random(values.shape) < self.gaps] = np.nan
        classes = rng.permutation(np.arange(count) < round(self.minority * count)).astype(int)[subjects]
        return Table(values, classes, subjects if self.replicates > 1 else None)

    def with_rows(self, rows: int) -> "Shape":
        return replace(self, rows=rows)

    def _noise(self, rng: np.random.Generator, rows: int) -> Floats:
        size = (rows, self.columns)
        if self.noise == "rare":
            return ((rng.random(size) < 0.001) - 0.001) / (0.001 * 0.999) ** 0.5
        normal = rng.standard_normal(size)
        return normal if self.noise == "normal" else (np.exp(normal) - np.e**0.5) / (np.e * (np.e - 1)) ** 0.5


@dataclass(frozen=True, eq=False)
class Table:
    values: Floats
    classes: Ints  # as drawn, 0 or 1
    subjects: Ints | None

    def source(self, **further: np.ndarray) -> Source:
        """As pasted text: `subject` if there are replicates, the further columns, `class`, then x1, x2…"""
        labels = {} if self.subjects is None else {"subject": [f"S{subject:03}" for subject in self.subjects]}
        labels |= {name: [str(cell) for cell in cells] for name, cells in further.items()}
        labels["class"] = ["abcde"[code] for code in self.classes]
        pattern = "\t".join(["%s"] * len(labels) + ["%.5f"] * self.values.shape[1])
        lines = ["\t".join([*labels, *(f"x{place + 1}" for place in range(self.values.shape[1]))])]
        lines += [pattern % (*cells, *row) for *cells, row in zip(*labels.values(), self.values.tolist(), strict=True)]
        return Source(pasted="\n".join(lines).replace("\tnan", "\t"))

    def run(self, changes: Mapping[str, object] | None = None, **annotations: np.ndarray) -> Run:
        """The analysis of this table with `class` as its target, and these settings by their recipe paths."""
        roles = (("class", "target"), *((name, "annotation") for name in annotations))
        return Run(Recipe(self.source(**annotations), roles=roles).changed(changes or {}))


TALL = Shape("tall", 300, 10)
WIDE = Shape("wide", 20, 300)
TINY = Shape("tiny", 10, 4)
SKEWED = Shape("skewed", 60, 20, noise="skewed")
GAPPY = Shape("gappy", 60, 20, gaps=0.2)
UNBALANCED = Shape("unbalanced", 60, 20, noise="skewed", minority=0.1)
REPLICATED = Shape("replicated", 60, 20, replicates=3)
SHAPES = (TALL, WIDE, TINY, SKEWED, GAPPY, UNBALANCED, REPLICATED)
