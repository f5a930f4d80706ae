"""What a claim is, how it is measured, and where the claims are found."""

import importlib
import pkgutil
import zlib
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from calibration import claims
from calibration.tables import SHAPES, Shape


@dataclass(frozen=True)
class Claim:
    """A `stated` rate under one half is of false alarms; one over it is the coverage of an interval.

    A trial draws a table of the shape and runs the product on it. It returns whether the alarm was raised or the
    truth covered: one truth value, or an array with one for each row or feature.
    """

    what: str
    stated: float
    trial: Callable[[Shape, np.random.Generator], ArrayLike]
    shapes: tuple[Shape, ...] = SHAPES
    trials: int = 100  # for each shape
    quick: int = 5  # the same, in the tests
    seed: str = ""  # claims with the same one meet the same tables, so their trials can share cached work

    def allows(self, seen: float) -> bool:
        """At most twice the stated false alarms; at least 88% for an interval of 95%."""
        return seen <= 2 * self.stated + 1e-9 if self.stated < 0.5 else 1 - seen <= 2.4 * (1 - self.stated) + 1e-9

    def seen(self, shape: Shape, quick: bool = False) -> float:
        """A rate past the bound may be bad luck, so the trials are doubled, up to four times the full number."""
        rng = np.random.default_rng(zlib.crc32(f"{self.seed or self.what} {shape.name}".encode()))
        rates: list[float] = []
        wanted = self.quick if quick else self.trials
        while len(rates) < wanted:
            rates += [float(np.mean(self.trial(shape, rng))) for _ in range(wanted - len(rates))]
            if not self.allows(float(np.mean(rates))):
                wanted = min(2 * wanted, 4 * self.trials)
        return float(np.mean(rates))


def areas() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(claims.__path__)]


def claims_of(area: str) -> tuple[Claim, ...]:
    return tuple(importlib.import_module(f"{claims.__name__}.{area}").CLAIMS)


def title_of(area: str) -> str:
    """The first line of the area's file."""
    return (importlib.import_module(f"{claims.__name__}.{area}").__doc__ or area).splitlines()[0].rstrip(".")
