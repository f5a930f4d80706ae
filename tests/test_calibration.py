"""The quick part of the calibration benchmark: a few seeded trials of every claim, and more where those look wrong."""

import sys
from pathlib import Path

import pytest

sys.path.append(str(Path(__file__).parents[1] / "benchmarks"))

from calibration.claim import Claim, areas, claims_of
from calibration.tables import TINY

CASES = [
    pytest.param(claim, shape, id=f"{area}: {claim.what}: {shape.name}")
    for area in areas()
    for claim in claims_of(area)
    for shape in claim.shapes
]


@pytest.mark.parametrize(("claim", "shape"), CASES)
def test_the_stated_rate_holds_on_noise(claim, shape):
    seen = claim.seen(shape, quick=True)
    assert claim.allows(seen), f"stated {claim.stated:.1%}, seen {seen:.1%}"


@pytest.mark.parametrize(
    ("stated", "true", "holds"), [(0.05, 0.05, True), (0.05, 0.15, False), (0.95, 0.92, True), (0.95, 0.84, False)]
)
def test_a_false_claim_is_caught(stated, true, holds):
    claim = Claim("A coin", stated, lambda shape, rng: rng.random(50) < true)
    assert claim.allows(claim.seen(TINY, quick=True)) == holds
