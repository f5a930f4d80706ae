"""Whether an instrument's data fits its link and its storage, and by how much it has to shrink."""

import math
from dataclasses import dataclass

from eigenlens_engine.core.errors import SettingsError
from eigenlens_engine.core.notices import listed
from eigenlens_engine.settings.dimension import BudgetSettings, Period, Rate

_DECIMAL = ("", "k", "M", "G", "T", "P", "E", "Z", "Y")
_BINARY = ("", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei", "Zi", "Yi")
_DAY = 86_400
SECONDS: dict[Period, int] = {"second": 1, "minute": 60, "hour": 3600, "day": _DAY, "year": 365 * _DAY}
BYTES = {
    f"{prefix}{name}": size * base**power
    for name, size in (("B", 1.0), ("bit", 0.125))
    for base, prefixes in ((1000, _DECIMAL), (1024, _BINARY))
    for power, prefix in enumerate(prefixes[:6])
}
SMALLEST, LARGEST = 1e-3, 1e9  # of any number that is typed in


@dataclass(frozen=True)
class Preset:
    settings: BudgetSettings
    story: str


PRESETS = {
    "IceCube": Preset(
        BudgetSettings(),
        "The neutrino detector at the South Pole records about 1 TB a day. A satellite link takes 100 GB a day, and "
        "the rest leaves on disks, by ship. The storage and the days are assumed.",
    ),
    "SKA": Preset(
        BudgetSettings(Rate(2.0, "PB", "second"), Rate(100.0, "Gbit", "second"), 700.0, "PB", 365.0, 365.0),
        "The antennas of the Square Kilometre Array produce petabytes a second, so nearly all of it has to be reduced "
        "as it arrives. The figures are round ones, good for the order of magnitude.",
    ),
}


@dataclass(frozen=True)
class Budget:
    """In bytes and seconds."""

    rate: float
    link: float
    storage: float
    recording: float
    sending: float
    binary: bool  # whether the user counts in powers of 1,024

    @property
    def recorded(self) -> float:
        return self.rate * self.recording

    @property
    def sent(self) -> float:
        return min(self.link, self.rate) * self.recording

    @property
    def link_needed(self) -> float:
        """To send the whole recording in the time allowed."""
        return self.recorded / self.sending

    @property
    def link_reduction(self) -> float:
        return self.rate / self.link

    @property
    def storage_reduction(self) -> float:
        return self.recorded / self.storage

    def lines(self) -> list[tuple[str, str]]:
        span = duration_text(self.recording)
        return [
            ("Data rate", self._speed(self.rate)),
            ("Link", self._speed(self.link)),
            (f"Recorded in {span}", size_text(self.recorded, self.binary)),
            ("Sent over the link meanwhile", size_text(self.sent, self.binary)),
            ("Left to store, ship or discard", size_text(self.recorded - self.sent, self.binary)),
            ("Reduction to fit the link", reduction_text(self.link_reduction)),
            ("Reduction to fit the storage", reduction_text(self.storage_reduction)),
            ("Storage is full after", duration_text(self.storage / self.rate)),
            ("Sending it all would take", duration_text(self.recorded / self.link)),
            (f"Link to send it all in {duration_text(self.sending)}", self._speed(self.link_needed)),
        ]

    def _speed(self, rate: float) -> str:
        return f"{size_text(8 * rate, self.binary, 'bit')}/s ({size_text(8 * rate, not self.binary, 'bit')}/s)"

    @property
    def sentence(self) -> str:
        link = "The link keeps up"
        if self.link_reduction > 1:
            link = f"The data must shrink {reduction_text(self.link_reduction)} to fit the link"
        return (
            f"{link}. Sending {size_text(self.recorded, self.binary)} unreduced in {duration_text(self.sending)} "
            f"needs {size_text(8 * self.link_needed, self.binary, 'bit')}/s."
        )


def budget_of(settings: BudgetSettings) -> Budget:
    return Budget(
        _bytes("data rate", settings.rate.amount, settings.rate.unit) / SECONDS[settings.rate.per],
        _bytes("link", settings.link.amount, settings.link.unit) / SECONDS[settings.link.per],
        _bytes("storage", settings.storage, settings.storage_unit),
        _in_range("recording time", settings.recording_days) * _DAY,
        _in_range("sending time", settings.sending_days) * _DAY,
        settings.rate.unit[1:2] == "i" and settings.rate.unit != "bit",
    )


def _in_range(name: str, value: float) -> float:
    if not SMALLEST <= value <= LARGEST:
        raise SettingsError(f"The {name} must be from {SMALLEST:g} to {LARGEST:,.0f}, not {value:g}.")
    return value


def _bytes(name: str, amount: float, unit: str) -> float:
    if unit not in BYTES:
        raise SettingsError(f"“{unit}” is no unit for the {name}. There are {listed(list(BYTES), 8)}.")
    return _in_range(name, amount) * BYTES[unit]


def _figure(value: float) -> str:
    return f"{value:,.0f}" if 100 <= value < 1e12 else f"{value:.3g}"


def size_text(amount: float, binary: bool = False, unit: str = "B") -> str:
    """'365 TB'. The next prefix starts at 2,000, so that a figure just past 1,000 keeps its four digits."""
    base, prefixes = (1024, _BINARY) if binary else (1000, _DECIMAL)
    power = min(int(math.log(max(amount / 2 * (1 + 1e-12), 1), base)), len(prefixes) - 1)
    if amount == base ** (power + 1) and power + 1 < len(prefixes):
        power += 1
    return f"{_figure(amount / base**power)} {prefixes[power]}{unit}"


def duration_text(seconds: float) -> str:
    name: Period = next((name for name in reversed(SECONDS) if seconds >= 2 * SECONDS[name]), "second")
    if seconds == _DAY:
        name = "day"
    figure = _figure(seconds / SECONDS[name])
    return f"{figure} {name}{'' if figure == '1' else 's'}"


def reduction_text(factor: float) -> str:
    return f"{_figure(factor)}-fold" if factor > 1 else "none needed"
