import numpy as np

from eigenlens_engine.sources.camera.simulator import simulate


def simulated_arrays(n_events, seed=0):
    """The toy simulator's events, as the arrays of an npz file."""
    recording = simulate(n_events, seed)
    first = recording.telescopes[0]
    arrays = {
        "pixels": first.pixels,
        "gain": first.gain[:, 0],
        "pedestal": first.pedestal,
        "saturation": first.saturation,
        "sample_ns": first.sample_ns,
        "labels": np.array(recording.labels.labels)[recording.labels.codes],
        **{name.replace(" ", "_"): values for name, values in recording.annotations},
    }
    for telescope in recording.telescopes:
        arrays[f"waveforms_{telescope.name}"] = np.concatenate(list(telescope.waveforms(0)))
        arrays[f"events_{telescope.name}"] = recording.event_ids[telescope.rows]
        arrays[f"position_{telescope.name}"] = telescope.position
    return arrays
