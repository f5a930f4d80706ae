"""A list of steps in a file of its own, to be used on other data. It holds the choices, and nothing that was learnt."""

from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from eigenlens_engine.core.errors import ReadError, SettingsError
from eigenlens_engine.core.files import replacing
from eigenlens_engine.prepare.steps import step_of
from eigenlens_engine.recipe import Recipe
from eigenlens_engine.settings.pca import Scale
from eigenlens_engine.settings.preparation import StepUse

SUFFIX = ".eigensteps"

_MOST_BYTES = 1_000_000


@dataclass(frozen=True)
class StepList:
    steps: tuple[StepUse, ...]
    scale: Scale

    @classmethod
    def of(cls, recipe: Recipe) -> "StepList":
        return cls(recipe.preparation.steps, recipe.pca.scale)

    @property
    def changes(self) -> dict[str, object]:
        scalings = dict.fromkeys(("pca.scale", "clusters.scale", "predict.scale"), self.scale)
        return {"preparation.steps": self.steps, **scalings}


def write_steps(steps: StepList, path: Path) -> None:
    with replacing(path) as draft:
        draft.write_bytes(msgspec.json.format(msgspec.json.encode(steps)))


def read_steps(path: Path) -> StepList:
    try:
        with path.open("rb") as file:
            found = msgspec.json.decode(file.read(_MOST_BYTES), type=StepList)
        return replace(found, steps=tuple(replace(step_of(use).use, on=use.on) for use in found.steps))
    except OSError as error:
        raise ReadError(f"{path.name} cannot be read: {error.strerror}.") from None
    except SettingsError as error:
        raise ReadError(f"{path.name} cannot be used. {error}") from None
    except (ValueError, RecursionError):
        raise ReadError(f"{path.name} is not a list of steps that Eigenlens saved, or it is damaged.") from None
