import pytest

from eigenlens_engine.prepare.matching import with_fitted_names
from support.tables import codes, features, notice, read_text


def table_with(*names):
    rows = "".join(";".join(f"{row}.{place + 1}" for place in range(len(names) + 1)) + "\n" for row in range(3))
    return read_text(";".join(["first", *names]) + "\n" + rows, header_row=1, transpose=False)


@pytest.mark.parametrize(
    ("fitted", "new"),
    [("Leaf mass", "leaf_mass"), ("900", "X900"), ("900 nm", "900.0"), ("900nm", "900 [nm]"), ("900.5", "900,5")],
)
def test_another_spelling_is_matched_with_a_notice(fitted, new):
    data = with_fitted_names(table_with(new), ["first", fitted])
    assert features(data) == ["first", fitted]
    assert f"as “{fitted}”" in notice(data, "matched-names").text


@pytest.mark.parametrize(
    ("fitted", "new"),
    [
        (["900 nm"], ["900 Hz"]),
        (["900 nm"], ["900 [Hz]"]),
        (["900"], ["901"]),
        (["Mass"], ["mass", "MASS"]),
        (["Mass", "MASS"], ["mass"]),
        (["Co", "CO"], ["CO"]),
    ],
)
def test_a_doubtful_name_is_left_alone(fitted, new):
    given = table_with(*new)
    data = with_fitted_names(given, ["first", *fitted])
    assert features(data) == features(given)
    assert "matched-names" not in codes(data)
