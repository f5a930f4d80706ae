"""Drawn faces of nobody, to try the method without a download."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Layer = NDArray[Any]  # one value a pixel, in float32 for speed

N_PEOPLE = 24
N_PICTURES = 10
WIDTH, HEIGHT = 80, 96

_EDGE = 0.03  # how soft outlines are; the picture is 2 wide


@dataclass(frozen=True)
class _Looks:
    """What stays the same in all pictures of one drawn person."""

    width: float
    height: float
    jaw: float
    skin: float
    hair: float
    hair_length: float
    fringe: float
    parting: float
    eye_gap: float
    eye_size: float
    brow: float
    nose: float
    mouth: float
    beard: float
    glasses: float


def drawn_faces() -> Iterator[tuple[str, Layer]]:
    """Paths and pictures, the same each time. Pose, expression and light vary from picture to picture."""
    random = np.random.default_rng(7)
    for person in range(1, N_PEOPLE + 1):
        looks = _random_looks(random)
        for picture in range(1, N_PICTURES + 1):
            yield f"Synthetic {person}/{picture}.png", _portrait(looks, random)


def _random_looks(random: np.random.Generator) -> _Looks:
    between = random.uniform
    has_long_hair = random.random() < 0.4
    return _Looks(
        width=between(0.56, 0.68),
        height=between(0.80, 0.90),
        jaw=between(0.08, 0.28),
        skin=between(0.5, 0.88),
        hair=between(0.08, 0.42),
        hair_length=between(0.5, 1.2) if has_long_hair else between(-0.2, 0.05),
        fringe=between(-0.62, -0.42),
        parting=between(-0.3, 0.3),
        eye_gap=between(0.23, 0.30),
        eye_size=between(0.105, 0.135),
        brow=between(0.02, 0.045),
        nose=between(0.17, 0.28),
        mouth=between(0.17, 0.26),
        beard=0.7 * (not has_long_hair and random.random() < 0.35),
        glasses=0.9 * (random.random() < 0.3),
    )


class _Canvas:
    def __init__(self, grey: Layer) -> None:
        self.grey = grey

    def paint(self, cover: Layer, grey: Layer | float) -> None:
        self.grey += cover * (grey - self.grey)


def _below(value: Layer, limit: Layer | float, edge: float = _EDGE) -> Layer:
    return np.clip((limit - value) / edge + 0.5, 0, 1)


def _ellipse(x: Layer, y: Layer, half_width: float, half_height: float, edge: float = _EDGE) -> Layer:
    return _below(np.sqrt((x / half_width) ** 2 + (y / half_height) ** 2), 1, edge / min(half_width, half_height))


def _portrait(looks: _Looks, random: np.random.Generator) -> Layer:
    down, across = (np.indices((HEIGHT, WIDTH), np.float32) + 0.5) * (2 / WIDTH)
    down, across = down - HEIGHT / WIDTH, across - 1
    tilt, zoom = random.normal(0, 0.035), random.normal(0.94, 0.013)
    x = zoom * (across + tilt * down) + random.normal(0, 0.013)
    y = zoom * (down - tilt * across) + random.normal(0, 0.013)
    canvas = _Canvas(random.normal(0.86, 0.02) - 0.06 * down)
    _draw_head(canvas, looks, x, y, turn=random.normal(0, 0.03), smile=random.uniform(-0.3, 1))
    light = random.normal(0.98, 0.03) + random.normal(0, 0.11) * across + random.normal(0, 0.04) * down
    return np.clip(canvas.grey * light + 0.008 * random.standard_normal(x.shape, np.float32), 0, 1)


def _draw_head(canvas: _Canvas, looks: _Looks, x: Layer, y: Layer, turn: float, smile: float) -> None:
    hair = looks.hair * (1 + 0.12 * np.sin(38 * np.arctan2(x - looks.parting, y + 1.3))) + 0.05 * np.exp(-9 * x**2)
    mane = _ellipse(x, np.minimum(y + 0.12, 0), looks.width + 0.13, looks.height + 0.04)
    canvas.paint(mane * _below(y, looks.hair_length - 0.3 * x**2, 0.12), hair)
    canvas.paint(_ellipse(x, y - 1.45, 1.05, 0.5), 0.35)
    canvas.paint(_ellipse(x, y - 0.7, 0.33, 0.46), looks.skin * (0.55 + 0.3 * _below(-y, -1.0, 0.4)))
    canvas.paint(_ellipse(np.abs(x) - looks.width, y - 0.03, 0.08, 0.16), 0.8 * looks.skin)
    tapered = x * (1 + looks.jaw * np.maximum(y, 0) ** 2)
    face = _ellipse(tapered, y, looks.width, looks.height)
    roundness = np.clip((tapered / looks.width) ** 2 + (y / looks.height) ** 2, 0, 1)
    canvas.paint(face, looks.skin * (1.05 - 0.25 * roundness**2))
    canvas.paint(face * looks.beard * _below(-y, 0.9 * x**2 - looks.nose - 0.1, 0.1), hair)
    hairline = looks.fringe + 0.18 * np.abs(x - looks.parting) + 1.1 * (x**2) ** 2
    canvas.paint(_ellipse(x, y, looks.width + 0.05, looks.height + 0.05) * _below(y, hairline, 0.05), hair)
    _draw_eyes(canvas, looks, x - turn, y + 0.1, smile)
    _draw_nose_and_mouth(canvas, looks, x - 1.4 * turn, y - looks.nose, smile)


def _draw_eyes(canvas: _Canvas, looks: _Looks, x: Layer, y: Layer, smile: float) -> None:
    out, size = np.abs(x) - looks.eye_gap, looks.eye_size
    opening = size * (0.58 - 0.12 * smile)
    canvas.paint(0.4 * _ellipse(out, y + 0.01, 1.5 * size, size, 0.14), 0.55 * looks.skin)
    canvas.paint(_ellipse(out, y + 0.018, 1.08 * size, opening), 0.15)
    eye = _ellipse(out, y, size, opening)
    canvas.paint(eye, 0.93)
    canvas.paint(eye * _ellipse(out, y, 0.5 * size, 0.5 * size), 0.12)
    canvas.paint(_ellipse(out, y + 0.16 + 0.02 * smile - 1.6 * out**2, 0.16, looks.brow), 0.7 * looks.hair)
    rims = _ellipse(out, y, 0.215, 0.165) - _ellipse(out, y, 0.185, 0.135)
    bridge = _ellipse(x, y + 0.04, looks.eye_gap - 0.18, 0.018)
    canvas.paint(looks.glasses * np.maximum(rims, bridge), 0.1)


def _draw_nose_and_mouth(canvas: _Canvas, looks: _Looks, x: Layer, y: Layer, smile: float) -> None:
    canvas.paint(0.55 * _ellipse(x, y, 0.125, 0.055, 0.07), 0.55 * looks.skin)
    canvas.paint(0.8 * _ellipse(x, y + 0.14, 0.05, 0.17, 0.08), 1.15 * looks.skin)
    canvas.paint(0.7 * _ellipse(np.abs(x) - 0.06, y - 0.005, 0.03, 0.018), 0.3 * looks.skin)
    curved = y - 0.25 - 0.02 * smile + 1.5 * smile * x**2
    half_width, gap = looks.mouth * (1 + 0.15 * smile), max(0.07 * (smile - 0.4), 0)
    canvas.paint(_ellipse(x, curved, half_width, 0.055 + gap), 0.62 * looks.skin)
    canvas.paint(_ellipse(x, curved, 0.9 * half_width, 0.014 + gap), 0.92 if gap > 0.012 else 0.2)
