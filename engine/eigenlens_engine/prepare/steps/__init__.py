"""The steps of a preparation. Listing one here gives it its flag, its place in saved files and its tests."""

from importlib import import_module

import msgspec

from eigenlens_engine.core.errors import SettingsError
from eigenlens_engine.core.options import options_of
from eigenlens_engine.prepare.step import Step
from eigenlens_engine.settings.preparation import StepUse

_LISTED = (
    "filter_missing.FilterMissing",
    "filter_low.FilterLow",
    "filter_rsd.FilterRsd",
    "filter_blank.FilterBlank",
    "fill.Fill",
    "drift.Drift",
    "normalise.Normalise",
    "pqn.Pqn",
    "quantile.Quantile",
    "log.Log",
    "log_cpm.LogCpm",
    "sqrt.Sqrt",
    "clr.Clr",
    "hellinger.Hellinger",
    "crop.Crop",
    "crop.Cut",
    "resample.Resample",
    "savgol.Savgol",
    "baseline.Baseline",
    "snv.Snv",
    "msc.Msc",
    "detrend.Detrend",
    "combat.Combat",
    "average.Average",
    "most_variable.MostVariable",
)
_CLASSES = (getattr(import_module(f"{__name__}.{name.split('.')[0]}"), name.split(".")[1]) for name in _LISTED)
STEPS: dict[str, type[Step]] = {step.kind: step for step in _CLASSES}


def step_of(use: StepUse) -> Step:
    """Options may be given as text, and are checked against their annotations."""
    if use.kind not in STEPS:
        raise SettingsError(f"There is no step “{use.kind}”. The steps are {', '.join(STEPS)}.")
    fields = {option.key: option.field for option in options_of(STEPS[use.kind])}
    try:
        given = {fields[key]: value for key, value in (*use.options, *use.columns)}
        return msgspec.convert(given, STEPS[use.kind], strict=False)
    except (KeyError, msgspec.ValidationError) as error:
        fault = f"It has no option {error}" if isinstance(error, KeyError) else str(error).replace("`$.", "`")
        fault = fault.replace("enum ", "")
        raise SettingsError(f"The step “{use.kind}” cannot be used. {fault}. Write it as {usage(use.kind)}") from None


def parse_step(text: str) -> StepUse:
    """From NAME[:key=value,...]."""
    kind, _, rest = text.partition(":")
    pairs = (part.partition("=") for part in rest.split(",") if part.strip())
    return step_of(StepUse(kind.strip().lower(), tuple((key.strip(), value.strip()) for key, _, value in pairs))).use


def usage(kind: str) -> str:
    options = [
        f"{option.key}={'|'.join(getattr(option.type, 'values', ())) or ('COL' if option.column else 'N')}"
        for option in options_of(STEPS[kind])
    ]
    return f"{kind}:{','.join(options)}".rstrip(":")
