import subprocess
import sys

RACE = """
import pathlib, sys
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from eigenlens_widgets.threads import import_in_turns

# As in scikit-learn, the package imports its module, and so each thread needs the lock that the other holds.
package = pathlib.Path(sys.argv[1], "library")
package.mkdir()
(package / "__init__.py").write_text("import time; time.sleep(0.4); from library.base import clone")
(package / "base.py").write_text("import library, time; time.sleep(0.4); clone = 1")
sys.path.insert(0, sys.argv[1])

import_in_turns()
with ThreadPoolExecutor(2) as pool:
    print([module.clone for module in pool.map(import_module, ["library", "library.base"])])
"""


def test_two_workers_can_enter_one_library_by_different_doors(tmp_path):
    done = subprocess.run([sys.executable, "-c", RACE, tmp_path], capture_output=True, text=True, timeout=90)
    assert done.stdout == "[1, 1]\n", done.stderr
