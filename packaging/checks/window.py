"""Uses the window from outside, as a user does: with keys, on a screen."""

import subprocess
import time
from itertools import cycle, islice

import psutil
from PIL import ImageGrab

from checks.program import PATIENCE, Program, expect, passed
from eigenlens.window.tabs import TITLES

OPENED = ("table.eigenlens", "table.csv", "formats/workbook.xlsx", "faces.zip", "formats/spss.sav")


def check_window(program: Program, runs: int) -> None:
    for words in (["--examples"], ["table.eigenlens", "--pages"]):
        saved = program.run("screenshot", *words, "--out", "shots").splitlines()
        expect(len(saved) >= len(TITLES), f"eigenlens screenshot {words} saved only {saved}.")
        passed(f"eigenlens screenshot {' '.join(words)}: {len(saved)} pictures")
    for number, name in enumerate(islice(cycle(OPENED), runs), 1):
        process = program.start([*program.window, name])
        try:
            window = window_showing(name.rpartition("/")[2], process)
            seen = set()
            for tab in range(len(TITLES)):
                press(f"ctrl+{tab + 1}", window)
                _wait_until_idle(process)
                expect(process.poll() is None, f"run {number} ended on the tab {TITLES[tab]}: {process.returncode}")
                seen.add(ImageGrab.grab().tobytes())
            expect(len(seen) == len(TITLES), f"run {number} showed only {len(seen)} tabs.")
            press("ctrl+q", window)
            program.finish(process)
        finally:
            process.kill()
        passed(f"run {number} of the window opens {name}, shows each tab, and quits")


def window_showing(name: str, process: subprocess.Popen[bytes] | None = None) -> str:
    deadline = time.monotonic() + PATIENCE
    while not (found := _xdotool("search", "--onlyvisible", "--name", f"^{name}.* Eigenlens$").split()):
        expect(time.monotonic() < deadline and not (process and process.poll()), f"the window did not open {name}.")
        time.sleep(0.2)
    expect(len(found) == 1, f"{name} opened {len(found)} windows.")
    return found[0]


def press(keys: str, window: str) -> None:
    _xdotool("windowfocus", "--sync", window, "sleep", "0.3", "key", "--window", "0", keys)


def _xdotool(*words: str) -> str:
    return subprocess.run(["xdotool", *words], capture_output=True, text=True, timeout=PATIENCE).stdout


def _wait_until_idle(process: subprocess.Popen[bytes]) -> None:
    watched, deadline = psutil.Process(process.pid), time.monotonic() + PATIENCE
    while process.poll() is None and watched.cpu_percent(0.5) > 3:
        expect(time.monotonic() < deadline, "the window never came to rest.")
