"""Where a face is in a picture. Points are complex numbers, x + iy in pixels from the top left corner."""

from dataclasses import dataclass

from eigenlens_engine.settings.faces import Eyes

ALIGNED_SIZE = (72, 96)

# Places on a face are measured from the middle of the detector's box, in widths of that box.
_EYES = (-0.185 - 0.12j, 0.185 - 0.12j)
_CORNER = -0.39 - 0.56j
_PIXEL = 0.78 / ALIGNED_SIZE[0]


@dataclass(frozen=True)
class Pose:
    centre: complex
    across: complex  # the box's top edge, from left to right: its length is the size and its angle the tilt

    def at(self, place: complex) -> complex:
        return self.centre + self.across * place

    def of(self, inner: "Pose") -> "Pose":
        """A pose that was measured in this one's units, in pixels."""
        return Pose(self.at(inner.centre), self.across * inner.across)

    def inverse(self) -> "Pose":
        return Pose(-self.centre / self.across, 1 / self.across)

    def scaled(self, factor: float) -> "Pose":
        return Pose(self.centre * factor, self.across * factor)

    def overlaps(self, other: "Pose") -> bool:
        return abs(self.centre - other.centre) < 0.5 * max(abs(self.across), abs(other.across))

    @property
    def eyes(self) -> tuple[complex, complex]:
        return self.at(_EYES[0]), self.at(_EYES[1])

    @property
    def cut(self) -> "Pose":
        """From the pixels of the aligned picture to those of the original."""
        return self.of(Pose(_CORNER, _PIXEL))

    @property
    def corners(self) -> list[complex]:
        width, height = ALIGNED_SIZE
        return [self.cut.at(corner) for corner in (0, width, complex(width, height), complex(0, height))]


def pose_of(eyes: Eyes) -> Pose:
    left, right = complex(*eyes.left), complex(*eyes.right)
    across = (right - left) / (_EYES[1] - _EYES[0])
    return Pose(left - across * _EYES[0], across)
