"""How a memory limit is shared out."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from eigenlens_engine.core.errors import LimitError
from eigenlens_engine.core.notices import counted
from eigenlens_engine.settings.compute import ComputeSettings, size_text

PROGRAM_BYTES = 250_000_000  # Python and the libraries, before any data
_COPIES = 4  # of a table in memory, between reading it and holding its scores
_SAMPLE_ROWS = (1_000, 200_000)
_SLICE_BYTES = (2_000_000, 128_000_000)
_LEAST_MOMENT_BYTES = 50_000_000
_MOST_LISTED_ROWS = 2_000_000


@dataclass(frozen=True)
class Budget:
    limit: int

    @classmethod
    def of(cls, settings: ComputeSettings) -> "Budget":
        if settings.memory_limit:
            return cls(settings.memory_limit)
        import psutil

        return cls(min([psutil.virtual_memory().total, *container_limits()]) // 2)

    def __str__(self) -> str:
        return f"the memory limit of {size_text(self.limit)}"

    @property
    def room(self) -> int:
        """What is left for data. A limit too small for the program itself still says how much data to hold."""
        return max(self.limit - PROGRAM_BYTES, self.limit // 4)

    def holds(self, table_bytes: float) -> bool:
        return _COPIES * table_bytes <= self.room

    def sample_rows(self, n_columns: int) -> int:
        return _within(self.room // (80 * n_columns), _SAMPLE_ROWS)

    @property
    def slice_bytes(self) -> int:
        """How much of a Parquet file is decoded at once."""
        return _within(self.room // 4, _SLICE_BYTES)

    @property
    def listed_rows(self) -> int:
        """For how many rows the targets and the folds' positions can be held."""
        return _within(self.room // 300, (100_000, _MOST_LISTED_ROWS))

    def holds_moments(self, n_columns: int, n_sets: int = 1) -> bool:
        # Each set is there for a chunk, a span and the whole; solving takes a few more matrices.
        return 8 * n_columns**2 * (3 * n_sets + 3) <= max(self.room, _LEAST_MOMENT_BYTES)

    def check_moments(self, n_columns: int, n_sets: int) -> None:
        if not self.holds_moments(n_columns, n_sets):
            raise LimitError(
                f"{counted(n_sets, 'covariance matrix', 'covariance matrices')} of {n_columns:,} columns cannot be "
                f"held within {self}. Raise it (--memory-limit), or use fewer features, classes or folds."
            )


def container_limits(root: Path = Path("/")) -> list[int]:
    """The memory that Linux allows this process's control group, and each group above it, in versions 1 and 2."""
    limits = []
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controllers, group = line.split(":", 2)
            if not controllers or "memory" in controllers.split(","):
                mount, name = ("memory", "memory.limit_in_bytes") if controllers else ("", "memory.max")
                # Inside a container its own group is often mounted as the top one.
                for folder in (inner := Path(group.lstrip("/")), *inner.parents):
                    with suppress(OSError, ValueError):  # not there, or "max"
                        limits.append(int((root / "sys/fs/cgroup" / mount / folder / name).read_text()))
    return limits


def _within(value: int, bounds: tuple[int, int]) -> int:
    return min(max(value, bounds[0]), bounds[1])
