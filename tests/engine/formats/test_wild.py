"""Public files of many labs, read with no option and compared with what other readers found."""

import json
from collections import Counter

import numpy as np
import pytest

from conftest import SHARED
from eigenlens_engine.settings.reading import ReadOptions
from eigenlens_engine.sources.identify import source_for
from support.tables import cells

LISTED = SHARED / "wild" / "EXPECTED.json"
EXPECTED = json.loads(LISTED.read_text(encoding="utf-8"))["files"] if LISTED.exists() else {}
