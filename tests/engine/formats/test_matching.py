import pytest

from eigenlens_engine.formats.parsing.matching import matched_names
from eigenlens_engine.formats.parsing.names import unit_in


def matched(fitted, new):
    return matched_names({name: unit_in(name) for name in ["first", *new]}, ["first", *fitted])


@pytest.mark.parametrize(
    ("fitted", "new"),
    [("Leaf mass", "leaf_mass"), ("900", "X900"), ("900 nm", "900.0"), ("900nm", "900 [nm]"), ("900.5", "900,5"),
     ("1792.4370", "1792.44"), ("1792", "1792.44")],
)  # fmt: skip
def test_another_spelling_or_rounding_is_matched(fitted, new):
    assert matched([fitted], [new]) == {new: fitted}


@pytest.mark.parametrize(
    ("fitted", "new"),
    [
        (["900 nm"], ["900 Hz"]),
        (["900 nm"], ["900 [Hz]"]),
        (["900"], ["901"]),
        (["900.25"], ["900.26"]),
        (["900.2", "900.4"], ["900"]),
        (["Mass"], ["mass", "MASS"]),
        (["Mass", "MASS"], ["mass"]),
        (["Co", "CO"], ["CO"]),
    ],
)
def test_a_doubtful_name_is_left_alone(fitted, new):
    assert not matched(fitted, new)
