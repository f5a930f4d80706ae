"""Ward's linkage beside scipy's, and the longest stall while a large heat map is panned."""

import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from harness import print_ratio, timed
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from scipy.cluster.hierarchy import linkage

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.methods.clusters.api import cluster
from eigenlens_engine.methods.clusters.heat_figure import heat_map_figure
from eigenlens_engine.recipe import Recipe
from eigenlens_engine.sources.identify import source_for
from eigenlens_engine.stages import Run
from eigenlens_widgets.plots.plot import Plot

LONGEST_STALL = 0.1


def ward(job: str, values: Floats, target: float | None = None) -> None:
    ours, found = timed(partial(cluster, values, 4))
    theirs, merges = timed(partial(linkage, values, "ward"), repeats=1)
    np.testing.assert_allclose(found.heights, merges[:, 2], rtol=1e-6, atol=1e-9)
    print_ratio(job, ours, "scipy", theirs, target)


def panning(job: str, values: Floats) -> None:
    with tempfile.TemporaryDirectory() as folder:
        np.save(path := Path(folder, "table.npy"), values)
        recipe = Recipe(source_for([path])).changed({"clusters.heat_map.features": "all"})
        building, figure = timed(lambda: heat_map_figure(Run(recipe)), repeats=1)
    plot, stalls = Plot(), []
    plot.resize(1110, 600)
    plot.show()
    plot.draw(figure)
    QApplication.processEvents()
    surface, middle = plot.canvas.viewport(), plot.rect().center()
    for _ in range(8):
        QTest.keyClick(plot.canvas, Qt.Key.Key_Plus)
        before = plot.canvas.view.viewRange()
        QTest.mousePress(surface, Qt.MouseButton.LeftButton, pos=middle)
        for step in range(1, 11):
            start = time.perf_counter()
            QTest.mouseMove(surface, middle + QPoint(3 * step, 3 * step))
            surface.repaint()
            stalls.append(time.perf_counter() - start)
        QTest.mouseRelease(surface, Qt.MouseButton.LeftButton, pos=middle + QPoint(30, 30))
        assert plot.canvas.view.viewRange() != before
        QTest.keyClick(plot.canvas, Qt.Key.Key_Plus)
    plot.close()
    verdict = "met" if max(stalls) <= LONGEST_STALL else "MISSED"
    print(
        f"{job}: built in {building:.2g} s; a step of panning takes {1000 * np.median(stalls):.0f} ms, at most "
        f"{1000 * max(stalls):.0f} ms  (target {1000 * LONGEST_STALL:.0f} ms: {verdict})"
    )


def main() -> None:
    rng, _application = np.random.default_rng(0), QApplication([])
    noise = rng.standard_normal((5000, 1000))
    ward("Ward, 5,000 x 1,000", noise, target=5)
    # Inside such knots a matrix product loses its digits, so their distances are measured again.
    ward("Ward, 5,000 x 1,000 in four tight knots far apart", noise + 1e6 * noise[np.arange(5000) % 4])
    ward("Ward, 5,000 x 1,000 with each row 500 times", noise[np.arange(5000) % 10])
    panning("Heat map of 20,000 features x 200 samples", rng.standard_normal((200, 20_000)))
    panning("Heat map with 4,000 leaves on either tree", rng.standard_normal((4000, 4000)))


if __name__ == "__main__":
    main()
