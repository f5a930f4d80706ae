"""A component as a formula in the columns, with their units."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from eigenlens_engine.components import pca_fit
from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.maths.pca import PcaModel
from eigenlens_engine.methods.pca.meaning.varimax import score_rotation
from eigenlens_engine.prepare.chosen import chosen_features
from eigenlens_engine.stages import Run


def weights_and_constants(model: PcaModel) -> tuple[Floats, Floats]:
    """A score is a row's values times its component's weights, plus its constant."""
    weights = model.components / model.divisor
    return weights, -weights @ model.mean


def linear_formula(
    weights: Floats, constant: float, names: Sequence[str], units: Sequence[str], importance: Floats, most_terms: int
) -> str:
    """'0.78/GeV · E − 0.23/s · t + 1.2', with the most important terms first."""
    order = [place for place in np.argsort(-np.abs(importance), kind="stable") if weights[place]]
    terms = [f"{_signed(weights[at])}{_per(units[at])} · {_bare(names[at], units[at])}" for at in order[:most_terms]]
    if len(order) > most_terms:
        terms.append(f"+ … ({len(order) - most_terms:,} more)")
    # Data that was already centred leaves a constant of mere rounding.
    if abs(constant) > 1e-12 * np.abs(weights).max():
        terms.append(_signed(constant))
    text = " ".join(terms)
    return text[2:] if text.startswith("+") else f"−{text[2:]}"


def component_formula(run: Run, place: int, most_terms: int = 12, is_rotated: bool = False) -> str:
    fit, given = pca_fit(run), chosen_features(run)
    units, name, axis = given.units, f"PC{place + 1}", fit.components[place]
    if is_rotated:
        mixture = score_rotation(run)[:, place]
        name, axis = f"RC{place + 1}", mixture @ fit.components[: len(mixture)]
    # Unscaled columns of one unit give a score in that unit; otherwise each weight cancels its column's unit.
    elif run.read(lambda recipe: recipe.pca.scale) == "none" and len(set(units)) == 1 and units[0]:
        units, name = ("",) * len(units), f"{name} [{units[0]}]"
    weights, constants = weights_and_constants(replace(fit, components=axis[None]))
    return f"{name} = {linear_formula(weights[0], constants[0], given.features, units, axis, most_terms)}"


def _signed(number: float) -> str:
    return f"{'−' if number < 0 else '+'} {abs(number):.3g}".replace("e-", "e−")


def _per(unit: str) -> str:
    is_compound = any(mark in unit for mark in "/·* ")
    return f"/({unit})" if is_compound else f"/{unit}" if unit else ""


def _bare(name: str, unit: str) -> str:
    """Without the unit that the weight already shows, and in brackets if it could be read as arithmetic."""
    if unit:
        name = name.removesuffix(f"({unit})").removesuffix(f"[{unit}]").strip() or name
    if any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in name):
        # Otherwise a name in Arabic or Hebrew changes places with the next term's number.
        name = f"{name}\N{LEFT-TO-RIGHT MARK}"
    return f"[{name}]" if re.search(r"^[\d.]|[-−+*/=]", name) else name
