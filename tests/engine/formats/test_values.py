import pytest

from support.tables import cells, codes, features, fixed_options, notice, numbers, read_text


def table_of(*written, **options):
    rows = (f"{cell}\t{row * 7 % 5}.5" for row, cell in enumerate(written))
    return read_text("\n".join(["x\ty", *rows]), **options)


def first(data):
    return [row[0] for row in numbers(data)]


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("−1.5", -1.5),
        ("12.5%", 12.5),
        ("1,234.5", 1234.5),
        ("1,234,567", 1234567),
        ("1 234.5", 1234.5),
        ("1\u202f234", 1234),
        ("1'234.5", 1234.5),
        ("(2.5)", -2.5),
        ("2.5-", -2.5),
        ("$3.50", 3.5),
        ("１２.５", 12.5),
        ("1.5D+02", 150),
        ("-.5E1", -5),
    ],
)
def test_numbers_are_read_in_their_usual_spellings(written, value):
    data = table_of("0.25", written, "7")
    assert (first(data), codes(data)) == ([0.25, value, 7], [])


def test_percentages_keep_their_sign_as_the_unit():
    assert table_of("1.5%", "20 %").column("x").unit == "%"


def test_semicolons_with_decimal_commas_give_numeric_columns():
    data = read_text("mass;len\n1,5;20,25\n2,5;19,75\n")
    assert (numbers(data), codes(data)) == ([[1.5, 20.25], [2.5, 19.75]], [])


@pytest.mark.parametrize("options", [{}, {"decimal": ","}])
def test_one_column_with_decimal_commas_is_not_split(options):
    assert numbers(read_text("depth\n-12,5\n3,0\n", **options)) == [[-12.5], [3]]


def test_points_mark_thousands_beside_decimal_commas():
    assert numbers(read_text("a;b\n1.234,5;2\n1.300;4,5\n")) == [[1234.5, 2], [1300, 4.5]]


@pytest.mark.parametrize(("separator", "taken", "other"), [(";", 1.234, 1234), ("\t", 1234, 1.234)])
def test_an_ambiguous_number_names_its_reading_and_the_way_to_the_other(separator, taken, other):
    text = "a|b\n1,234|5\n2,345|3\n".replace("|", separator)
    data = read_text(text)
    warning = notice(data, "ambiguous-numbers")
    assert first(data)[0] == taken
    assert f"read as {taken}" in warning.text and "--decimal" in warning.text
    settled = read_text(text, **fixed_options(warning))
    assert (first(settled)[0], codes(settled)) == (other, [])


@pytest.mark.parametrize("mark", ["NA", "N/A", "nan", "null", "None", "?", "-", ".", "#DIV/0!", "#N/A", "#WERT!"])
def test_the_usual_marks_are_missing_and_are_named(mark):
    data = table_of("1.5", mark, "3")
    assert first(data) == [1.5, None, 3]
    assert f"1 × “{mark}”" in notice(data, "missing-marks").text


def test_a_number_can_be_named_as_a_missing_mark():
    assert first(table_of("1.5", "-999.0", "3", missing_marks=("-999",))) == [1.5, None, 3]


def test_infinities_become_missing_with_a_notice():
    data = table_of("1e200", "inf", "-Infinity", "1e999", "2")
    assert first(data) == [1e200, None, None, None, 2]
    assert "3 values" in notice(data, "infinite-values").text


@pytest.mark.parametrize("labels", [["EU", "NA", "EU", "NA"], ["None", "Mild", "None", "Mild"], ["+", "-", "+", "-"]])
def test_a_class_spelled_like_a_missing_mark_stays_a_class(labels):
    assert cells(table_of(*labels), "x") == labels


def test_na_as_r_writes_it_is_missing_in_labels_too_unless_kept():
    text = "sex,mass\n" + "male,1.5\nfemale,2.5\n" * 6 + "NA,NA\n"
    data = read_text(text)
    assert data.column("sex").labels == ["female", "male"]
    assert "NA" in read_text(text, **fixed_options(notice(data, "missing-marks"))).column("sex").labels


@pytest.mark.parametrize(
    ("choice", "values"),
    [("missing", [None] * 3), ("zero", [0, 0, 0]), ("half", [0.025, 0.1, 0.1]), ("limit", [0.05, 0.2, 0.2])],
)
def test_values_below_a_limit_leave_the_column_numeric(choice, values):
    data = table_of("0.2", "<0.05", "<LOD", "n.d.", "0.8", below_limit=choice)
    assert first(data) == [0.2, *values, 0.8]
    assert notice(data, "below-limit").text.startswith("3 values")


def test_ranges_are_classes():
    assert table_of("<50", ">50", "<50", ">50").column("x").kind == "category"


def test_a_stray_word_among_numbers_is_missing_with_a_warning():
    data = table_of("1.5", "2.5", "about 3", "4.5", "5.5")
    assert first(data) == [1.5, 2.5, None, 4.5, 5.5]
    assert "“about 3” in sample 3" in notice(data, "stray-text").text


def test_a_column_of_numbers_and_many_words_is_text_until_retyped():
    written = ["1.50", "blank", "2", "spike", "3", "4"]
    data = table_of(*written)
    assert (features(data), cells(data, "x")) == (["y"], written)
    assert first(table_of(*written, **fixed_options(notice(data, "mixed-columns")))) == [1.5, None, 2, None, 3, 4]


def test_numbers_retyped_as_labels_keep_their_spelling():
    assert cells(table_of("007", "010", "007", kinds=(("x", "category"),)), "x") == ["007", "010", "007"]


def test_labels_that_differ_in_case_or_spacing_merge_with_a_notice():
    written = ["low dose", "Low  Dose", "low dose", "high", "high", "HIGH"]
    data = table_of(*written)
    assert cells(data, "x") == ["low dose"] * 3 + ["high"] * 3
    assert len(table_of(*written, **fixed_options(notice(data, "merged-labels"))).column("x").labels) == 4


def test_genotypes_do_not_merge():
    assert len(table_of(*["AA", "Aa", "aa"] * 3).column("x").labels) == 3


def test_labels_are_in_natural_order():
    assert table_of(*["day 10", "day 2"] * 2).column("x").labels == ["day 2", "day 10"]


@pytest.mark.parametrize(
    "in_order",
    [
        ["2023-12-31", "2024-01-02", "2024-11-01"],
        ["31/12/2023", "02/01/2024", "01/11/2024"],
        ["12/31/23", "1/2/24", "11/1/24"],
        ["31.12.2023", "2.1.2024", "1.11.2024"],
        ["31 Dec 2023", "Jan 2, 2024", "01-Nov-24"],
        ["2024-01-02 9:30 AM", "2024-01-02T12:00:01Z", "2024-01-02 1:30 PM"],
    ],
)
def test_dates_are_annotations_in_time_order(in_order):
    column = table_of(*reversed(in_order)).column("x")
    assert (column.kind, column.role, column.labels) == ("date", "annotation", in_order)


def test_ambiguous_dates_name_their_reading():
    written = ["01/02/2024", "02/01/2024"]
    data = table_of(*written)
    assert data.column("x").labels == written[::-1]
    assert table_of(*written, **fixed_options(notice(data, "ambiguous-dates"))).column("x").labels == written


def test_numbers_with_their_units_are_offered_as_numbers():
    written = ["1.5 mg", "2 mg", "3 ± 0.1"]
    assert first(table_of(*written, **fixed_options(notice(table_of(*written), "mixed-columns")))) == [1.5, 2, 3]


def test_a_number_that_probably_means_missing_is_pointed_out():
    written = ["1.5", "-999", "3"]
    assert first(table_of(*written, **fixed_options(notice(table_of(*written), "sentinel")))) == [1.5, None, 3]
