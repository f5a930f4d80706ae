"""How camera events are reduced, and which one is in view."""

from dataclasses import dataclass

SIMULATED_SHOWERS = "simulated showers"  # the `Source.sample` of the toy simulator
MOST_SIMULATED_EVENTS = 20_000


@dataclass(frozen=True)
class CameraSettings:
    window: int = 5  # samples summed for a pixel's amplitude
    core: float = 8.0  # photoelectrons
    boundary: float = 4.0
    min_pixels: int = 5  # of a cleaned image, for it to be measured
    event: int = 1  # the row in view, from 1
    telescope: str = ""  # the one in view; if it missed the event, the one with the brightest image
    simulated_events: int = 600
    seed: int = 0
