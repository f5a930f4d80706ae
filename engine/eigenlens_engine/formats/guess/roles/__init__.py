"""What each column is probably for. A numeric column leaves the features only with a notice."""

from dataclasses import replace

from eigenlens_engine.core.dataset import Dataset
from eigenlens_engine.formats.guess.roles import classes, descriptions
from eigenlens_engine.formats.guess.roles.guess import Guess
from eigenlens_engine.settings.reading import ReadOptions


def with_guessed_roles(data: Dataset, found: ReadOptions) -> Dataset:
    as_version_1 = found.as_version_1
    guess = Guess(data, as_version_1)
    descriptions.from_layout(guess)
    descriptions.margin_notes(guess)
    descriptions.empty_columns(guess)
    if not as_version_1:
        descriptions.uncertainties(guess, bool(found.transpose))
        descriptions.tags(guess)
    if found.transpose and not as_version_1:
        descriptions.subtotals(guess)
    descriptions.identifiers(guess)
    descriptions.calendar(guess)
    descriptions.axis(guess)
    classes.named_classes(guess)
    if as_version_1 or not classes.questionnaire(guess):
        classes.text_target(guess)
        if found.transpose and not as_version_1:
            classes.codes_on_top(guess)
        classes.beside_spectrum(guess)
        if not as_version_1:
            descriptions.among_descriptions(guess)
        classes.class_codes(guess)
    return replace(data, columns=tuple(guess.columns.values()), notices=(*data.notices, *guess.notices))
