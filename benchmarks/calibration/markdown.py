"""A claim's rates as a row of a table."""

import numpy as np

from calibration.claim import Claim
from calibration.tables import SHAPES

_USUAL = [shape.name for shape in SHAPES]
HEADER = f"| claim | stated | all | {' | '.join(_USUAL)} | other |\n{'|---' * (len(_USUAL) + 4)}|"


def row(claim: Claim, rates: dict[str, list[float]]) -> str:
    """`rates` holds each trial's, by the name of the shape. In "all", each shape weighs the same."""

    def cell(seen: float, count: int) -> str:
        text = f"{seen:.1%}" if claim.stated < 0.05 and claim.stated else f"{seen:.0%}"
        return f"{f'**{text}**' if claim.stated and not claim.allows(seen) else text} ({count})"

    means = {name: float(np.mean(own)) for name, own in rates.items()}
    cells = {name: cell(means[name], len(own)) for name, own in rates.items()}
    pooled = cell(float(np.mean([*means.values()])), sum(map(len, rates.values()))) if len(rates) > 1 else ""
    usual = " | ".join(cells.pop(name, "") for name in _USUAL)
    other = "; ".join(f"{name}: {text}" for name, text in cells.items())
    stated = f"{claim.stated * 100:.3g}%" if claim.stated else "none"
    return f"| {claim.what}{' †' * (not claim.is_bound)} | {stated} | {pooled} | {usual} | {other} |"
