"""Prints the tables of docs/methods/calibration.md, and fails if a rate is past its bound.

cd benchmarks; python -m calibration [AREA ...] [--only WORDS] [--trials N]
"""

import argparse
import sys
import time
from dataclasses import replace

from calibration.claim import Claim, areas, claims_of, title_of
from calibration.tables import SHAPES


def print_table(area: str, claims: list[Claim]) -> bool:
    """Whether every claim holds. Rates past their bound are bold."""
    names = [shape.name for shape in SHAPES]
    print(f"### {title_of(area)}\n\n| claim | stated | {' | '.join(names)} | other |")
    print("|---" * (len(names) + 3) + "|")
    holds = True
    for claim in claims:
        cells = {}
        for shape in claim.shapes:
            seen = claim.seen(shape)
            holds &= claim.allows(seen)
            cells[shape.name] = f"{seen:.1%}" if claim.allows(seen) else f"**{seen:.1%}**"
        usual = " | ".join(cells.pop(name, "") for name in names)
        other = "; ".join(f"{name}: {cell}" for name, cell in cells.items())
        print(f"| {claim.what} | {claim.stated * 100:.3g}% | {usual} | {other} |", flush=True)
    print()
    return holds


def main() -> int:
    parser = argparse.ArgumentParser(prog="calibration")
    parser.add_argument("areas", nargs="*", metavar="AREA", help=f"of {', '.join(areas())}; all by default")
    parser.add_argument("--only", default="", metavar="WORDS", help="only the claims that contain these words")
    parser.add_argument("--trials", type=int, metavar="N", help="trials for each table, in place of each claim's own")
    asked = parser.parse_args()
    holds = True
    for area in asked.areas or areas():
        start = time.process_time()
        claims = [claim for claim in claims_of(area) if asked.only in claim.what]
        holds &= print_table(area, [replace(claim, trials=asked.trials or claim.trials) for claim in claims])
        print(f"{area}: {time.process_time() - start:.0f} s of CPU", file=sys.stderr)
    return 0 if holds else 1


sys.exit(main())
