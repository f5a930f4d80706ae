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
    """A `stated` rate under one half is of false alarms; one over it is the coverage of an interval; 0 is none.

    A trial draws a table of the shape and runs the product on it. It returns whether the alarm was raised or the
    truth covered: one truth value, or an array with one for each row or feature.
    """

    what: str
    stated: float
    trial: Callable[[Shape, np.random.Generator], ArrayLike]
    shapes: tuple[Shape, ...] = SHAPES
    trials: int = 40  # for each shape
    seed: str = ""  # claims with the same one meet the same tables, so their trials can share cached work
    is_bound: bool = True  # False for a known limit, which is measured and shown but promises nothing

    def allows(self, seen: float) -> bool:
        """At most twice the stated false alarms; at least 88% for an interval of 95%."""
        return seen <= 2 * self.stated + 1e-9 if self.stated < 0.5 else 1 - seen <= 2.4 * (1 - self.stated) + 1e-9

    def rate(self, shape: Shape, number: int) -> float:
        """Of one trial, which is the same however many others are run."""
        seed = zlib.crc32(f"{self.seed or self.what} {shape.name}".encode())
        return float(np.mean(self.trial(shape, np.random.default_rng([seed, number]))))

    def rates(self, shape: Shape) -> list[float]:
        """A rate past the bound may be bad luck, so it gets five times the trials. All of them count."""
        rates = [self.rate(shape, number) for number in range(self.trials)]
        if self.is_bound and not self.allows(float(np.mean(rates))):
            rates += [self.rate(shape, number) for number in range(self.trials, 5 * self.trials)]
        return rates


def areas() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(claims.__path__)]


def claims_of(area: str) -> tuple[Claim, ...]:
    return tuple(importlib.import_module(f"{claims.__name__}.{area}").CLAIMS)


def title_of(area: str) -> str:
    """The first line of the area's file."""
    return (importlib.import_module(f"{claims.__name__}.{area}").__doc__ or area).splitlines()[0].rstrip(".")
