"""How a dataset is prepared for the methods."""

from dataclasses import dataclass
from typing import Any, Literal, get_args

Missing = Literal["mean", "median", "half-minimum", "neighbours", "pca", "drop-rows", "drop-columns"]
Normalisation = Literal["none", "sum", "snv"]
Transform = Literal["none", "log", "log2", "log10", "log1p", "sqrt"]
Test = Literal["=", "≠", "<", "≤", ">", "≥", "is present", "is missing"]
Reading = Literal["number", "category"]
Control = Literal["qc", "blanks"]


@dataclass(frozen=True)
class RowFilter:
    """Keeps the rows that pass. A row with no value passes only "is missing"."""

    column: str
    test: Test
    value: str = ""

    def __str__(self) -> str:
        return f"{self.column} {self.test} {self.value}".rstrip()


@dataclass(frozen=True)
class StepUse:
    """A step in the list, as plain data. `prepare.steps` turns it into the step, and a step into it."""

    kind: str
    options: tuple[tuple[str, str | int | float | bool], ...] = ()
    columns: tuple[tuple[str, str], ...] = ()  # the options that name a column
    on: bool = True


@dataclass(frozen=True)
class Marking:
    """Which rows are QC samples, or blanks."""

    column: str = ""
    labels: tuple[str, ...] = ()  # if there are none, the usual ones


@dataclass(frozen=True)
class Preparation:
    steps: tuple[StepUse, ...] = ()  # in order. Gaps that none of them fills get the mean
    complete_rows: bool = False  # whether rows with a gap are left out, before any step
    filters: tuple[RowFilter, ...] = ()
    readings: tuple[tuple[str, Reading], ...] = ()  # whether a column's numbers are amounts or stand for classes
    qc: Marking = Marking()
    blanks: Marking = Marking()

    def readings_with(self, names: list[str], reading: Reading) -> tuple[tuple[str, Reading], ...]:
        return tuple({**dict(self.readings), **dict.fromkeys(names, reading)}.items())


_TRANSFORMS = {
    "log": StepUse("log", (("base", "e"), ("offset", 0.0))),
    "log2": StepUse("log", (("base", "2"), ("offset", 0.0))),
    "log10": StepUse("log", (("base", "10"), ("offset", 0.0))),
    "log1p": StepUse("log", (("base", "e"), ("offset", 1.0))),
    "sqrt": StepUse("sqrt"),
}


@dataclass(frozen=True)
class FixedOrder:
    """The choices of the short flags and of version-1 files, which stand for steps in a fixed order."""

    missing: Missing = "mean"
    most_missing_percent: int = 100
    fill_neighbours: int = 5
    fill_components: int = 2
    normalisation: Normalisation = "none"
    transform: Transform = "none"
    most_variable: int = 0  # 0 keeps all

    @property
    def steps(self) -> tuple[StepUse, ...]:
        percent = 0 if self.missing == "drop-columns" else self.most_missing_percent
        sizes = (("neighbours", max(self.fill_neighbours, 1)), ("components", self.fill_components))
        fills = not self.missing.startswith("drop") and (self.missing != "mean" or not percent)
        # Row sums come before the transform, which needs amounts, and SNV after it, since it makes negative values.
        steps = (
            percent < 100 and StepUse("filter-missing", (("percent", percent),)),
            fills and StepUse("fill", (("method", self.missing), *sizes)),
            self.normalisation == "sum" and StepUse("normalise", (("by", "sum"),)),
            _TRANSFORMS.get(self.transform),
            self.normalisation == "snv" and StepUse("snv"),
            self.most_variable > 0 and StepUse("most-variable", (("n", self.most_variable),)),
        )
        return tuple(step for step in steps if isinstance(step, StepUse))

    @property
    def preparation(self) -> Preparation:
        return Preparation(self.steps, self.missing == "drop-rows")

    @property
    def changes(self) -> dict[str, object]:
        """For `Recipe.changed`."""
        return {"preparation.steps": self.steps, "preparation.complete_rows": self.missing == "drop-rows"}

    @classmethod
    def of(cls, preparation: Preparation) -> "FixedOrder | None":
        """None if these choices cannot say what the steps are."""
        steps = preparation.steps
        given: dict[str, Any] = {key: value for step in steps for key, value in step.options}
        kinds, percent = {step.kind for step in steps}, given.get("percent", 100)
        missing = given.get("method", "mean" if percent else "drop-columns")
        if missing not in get_args(Missing):
            return None
        found: dict[str, Any] = {
            "missing": "drop-rows" if preparation.complete_rows else missing,
            "most_missing_percent": 100 if missing == "drop-columns" and not preparation.complete_rows else percent,
            "fill_neighbours": given.get("neighbours", 5),
            "fill_components": given.get("components", 2),
            "normalisation": "sum" if "normalise" in kinds else "snv" if "snv" in kinds else "none",
            "transform": next((name for name, step in _TRANSFORMS.items() if step in steps), "none"),
            "most_variable": given.get("n", 0),
        }
        return fixed if (fixed := cls(**found)).steps == steps else None
