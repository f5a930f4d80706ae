"""Prints the tables of docs/methods/calibration.md, and fails if a rate is past its bound.

cd benchmarks; python -m calibration [AREA ...] [--only WORDS] [--trials N]
"""

import argparse
import sys
import time
from dataclasses import replace

import numpy as np

from calibration.claim import areas, claims_of, title_of
from calibration.markdown import HEADER, row


def main() -> int:
    parser = argparse.ArgumentParser(prog="calibration")
    parser.add_argument("areas", nargs="*", metavar="AREA", help=f"of {', '.join(areas())}; all by default")
    parser.add_argument("--only", default="", metavar="WORDS", help="only the claims that contain these words")
    parser.add_argument("--trials", type=int, metavar="N", help="trials for each table, in place of each claim's own")
    asked = parser.parse_args()
    holds = True
    for area in asked.areas or areas():
        start = time.process_time()
        print(f"### {title_of(area)}\n\n{HEADER}")
        for claim in claims_of(area):
            if asked.only in claim.what:
                sized = replace(claim, trials=asked.trials or claim.trials)
                rates = {shape.name: sized.rates(shape) for shape in claim.shapes}
                holds &= not claim.is_bound or all(claim.allows(float(np.mean(own))) for own in rates.values())
                print(row(claim, rates), flush=True)
        print()
        print(f"{area}: {time.process_time() - start:.0f} s of CPU", file=sys.stderr)
    return 0 if holds else 1


sys.exit(main())
