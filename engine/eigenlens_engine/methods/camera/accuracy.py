"""How far the results lie from the truth, where a simulation knows it."""

import numpy as np

from eigenlens_engine.methods.camera.viewer import truth
from eigenlens_engine.sources.camera.simulator import draw_showers
from eigenlens_engine.sources.camera.stages import measured, reconstruction, recording
from eigenlens_engine.sources.current import open_source
from eigenlens_engine.stages import Run, stage

CONTAINED = 0.68
UNITS = {"length": "%", "width": "%", "angle": "°", "direction": "°", "impact": " m"}


@stage
def errors(run: Run) -> dict[str, float]:
    """The error that 68% of the measured images or events stay within, for each of UNITS that has a truth."""
    shower = reconstruction(run)
    misses = {}
    if open_source(run).sample:
        images = measured(run)
        true = draw_showers(len(recording(run).event_ids), run.read(lambda recipe: recipe.camera.seed))
        at = (images.event, images.telescope)
        misses["length"] = 100 * (images.hillas.length / true.length[at] - 1)
        misses["width"] = 100 * (images.hillas.width / true.width[at] - 1)
        misses["angle"] = (images.hillas.angle - np.degrees(true.angle[at]) + 90) % 180 - 90
    misses["direction"] = np.hypot(*(shower.direction - truth(run, "direction")).T)
    misses["impact"] = np.hypot(*(shower.impact - truth(run, "impact")).T)
    known = {name: np.abs(values[np.isfinite(values)]) for name, values in misses.items()}
    return {name: float(np.quantile(values, CONTAINED)) for name, values in known.items() if len(values)}
