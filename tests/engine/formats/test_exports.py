"""Files as instruments, databases and other programs write them."""

from pathlib import Path

import numpy as np
import pytest
import xlsxwriter

from support.tables import cells, codes, features, fixed_options, notice, numbers, read_files, read_text

HEADER = "name,mass,len,depth\n"
BODY = "a,1.5,20.25,7\nb,2.5,19.75,9.5\nc,4,21,3\nd,3.25,18,4.5\n"
VALUES = [[1.5, 20.25, 7], [2.5, 19.75, 9.5], [4, 21, 3], [3.25, 18, 4.5]]
COUNTS = np.random.default_rng(0).poisson(50, size=(8, 4))


def matrix(header, row):
    """Eight variables in rows, where `{n}` is the row's number and `{counts}` its four counts."""
    lines = [row.format(n=n, counts=",".join(map(str, counts))) for n, counts in enumerate(COUNTS, 1)]
    return "\n".join([header, *lines])


@pytest.mark.parametrize(
    "second",
    [
        "\nCalibration\nstandard,conc,area,rsd\nk,1,2,3\nl,4,5,6\n",
        "\nconc,area\n1,2\n4,5\n",
        ",,,\nstandard,conc,area,rsd,n\nk,1,2,3,7\nl,4,5,6,8\n",
    ],
)
def test_a_second_table_is_left_out_and_can_be_read_instead(second):
    data = read_text(HEADER + BODY + second)
    assert numbers(data) == VALUES
    other = read_text(HEADER + BODY + second, **fixed_options(notice(data, "second-table")))
    assert (features(other)[:2], [row[:2] for row in numbers(other)]) == (["conc", "area"], [[1, 2], [4, 5]])


@pytest.mark.parametrize("between", ["", HEADER, "Treated,Mass,Len,Depth\n", "e,lost,lost,lost\n", "e,lost,,\n"])
def test_a_gap_within_one_table_does_not_end_it(between):
    data = read_text(f"{HEADER}{BODY * 10}\n{between}{BODY}")
    assert "second-table" not in codes(data)
    assert numbers(data)[-4:] == VALUES
    assert data.n_samples >= 44


def test_a_row_of_detection_limits_is_no_sample():
    text = f"{HEADER},mg,mm,mm\nLOR,0.5,0.1,1\n{BODY}"
    data = read_text(text)
    assert numbers(data) == VALUES
    assert read_text(text, **fixed_options(notice(data, "describing-row"))).n_samples == 5


def test_summaries_that_imagej_numbers_like_samples_are_left_out():
    rows = [*BODY.splitlines(), "Mean,2.8,19.75,6", "SD,1,1,2", "Min,1.5,18,3", "Max,4,21,9.5"]
    text = f" ,{HEADER}" + "".join(f"{number},{row}\n" for number, row in enumerate(rows, 1))
    assert numbers(read_text(text)) == VALUES


def test_a_last_row_of_rare_counts_is_no_total():
    data = read_text("site,a,b,c\np,1,0,4\nq,0,0,9\nr,0,1,2\ns,0,0,5\nt,1,1,0\n")
    assert data.n_samples == 5


def test_a_sum_typed_beside_the_table_is_no_feature():
    data = read_text(HEADER.replace("\n", ",,,\n") + BODY.replace("9.5\n", "9.5,,mean,2.8\n"))
    assert numbers(data) == VALUES
    assert "column 6, column 7" in notice(data, "margin-notes").text


def test_numeric_export_details_above_a_spectrum_are_no_samples():
    data = read_text("TITLE\tx\nXUNITS\t1/CM\nFIRSTX\t400.5\nNPOINTS\t5\nXYDATA\n" + "400.5\t0.25\n401.5\t0.5\n" * 4)
    assert (features(data), numbers(data)) == (["column 1", "column 2"], [[400.5, 0.25], [401.5, 0.5]] * 4)


def test_a_plate_with_its_wavelength_after_each_row_keeps_its_wells_in_place():
    data = read_text(",1,2,3\n" + BODY.replace("\n", ",450\n"))
    assert data.values(data.column("1")).tolist() == [1.5, 2.5, 4, 3.25]


@pytest.mark.parametrize("mark", ["Undetermined", "No Ct", "OVRFLW", "N/F"])
def test_an_instruments_mark_may_fill_half_a_column(mark):
    data = read_text("ct,other\n" + "".join(f"2{row}.5,{row}.1\n{mark},{row}.2\n" for row in range(4)))
    assert [row[0] for row in numbers(data)] == [20.5, None, 21.5, None, 22.5, None, 23.5, None]


def test_an_unknown_mark_that_fills_half_a_column_is_pointed_out():
    data = read_text("ct,other\n" + "".join(f"2{row}.5,{row}.1\nfailed,{row}.2\n" for row in range(4)))
    assert "“failed”" in notice(data, "mixed-columns").text


def test_aligned_columns_that_touch_are_pointed_out():
    text = "car        mpg  cyl disp\nMazda RX4  21.0  6 160.0\nValiant  18.1  6 225.0\nFiat X1  27.3  4 179.0\n"
    assert "“6 160.0”" in notice(read_text(text, separator="  "), "joined-columns").text


@pytest.mark.parametrize(
    ("header", "row"),
    [
        (",k,l,m,n", "ENSG0000000000{n},{counts}"),
        ("Geneid,Chr,Start,End,Strand,Length,k,l,m,n", "g{n},chr1,{n}0000,{n}0900,+,901,{counts}"),
        ("#OTU ID,k,l,m,n,taxonomy", "o{n},{counts},Bacteria"),
        ("feature,mz,rt,k,l,m,n", "f{n},{n}00.1,0.{n},{counts}"),
    ],
)
def test_omics_matrices_are_turned_round_without_their_descriptions(header, row):
    data = read_text(matrix(header, row))
    assert (cells(data, "sample"), numbers(data)) == (list("klmn"), COUNTS.T.tolist())


def test_a_sample_called_rt_is_kept():
    assert cells(read_text(matrix("gene,RT,start,end,cold", "g{n},{counts}")), "sample") == [
        "RT",
        "start",
        "end",
        "cold",
    ]


def test_genes_with_a_class_of_their_own_stay_rows_with_a_warning():
    data = read_text(matrix("gene,k,l,m,n,pathway", "g{n},{counts},p"))
    assert (numbers(data), codes(data)) == (COUNTS.tolist(), ["maybe-transposed"])


def test_a_row_of_class_codes_turns_the_table_round():
    data = read_text(matrix("Sample,k,l,m,n\nLabel,0,0,1,1", "m{n},{counts}"))
    assert (numbers(data), data.column("Label").role) == (COUNTS.T.tolist(), "target")


def test_a_geo_series_matrix_keeps_its_groups():
    header = (
        "!Series_title,A study\n\n!Sample_title,k,l,m,n\n!Sample_taxid_ch1,9606,9606,9606,9606\n"
        "!Sample_characteristics_ch1,diet: fat,diet: fat,diet: lean,diet: lean\n"
        "!series_matrix_table_begin\nID_REF,GSM1,GSM2,GSM3,GSM4"
    )
    data = read_text(matrix(header, "{n}_at,{counts}\n").replace("\n\n", "\n") + "!series_matrix_table_end\n")
    assert numbers(data) == COUNTS.T.tolist()
    assert (cells(data, "diet"), cells(data, "title")) == (["fat", "fat", "lean", "lean"], list("klmn"))


def test_the_x_of_two_columns_stays_a_feature():
    assert features(read_text("x,y\n" + "".join(f"{x},{x * 7 % 5}.5\n" for x in range(1, 11)))) == ["x", "y"]


def test_the_counts_of_a_rare_species_are_no_classes():
    rng = np.random.default_rng(0)
    counts = np.column_stack([rng.poisson(30, size=(30, 3)), rng.permutation([0] * 20 + [1] * 7 + [2] * 3)])
    data = read_text("oak,ash,elm,yew\n" + "\n".join(",".join(map(str, row)) for row in counts))
    assert features(data) == ["oak", "ash", "elm", "yew"]


@pytest.mark.parametrize(
    "dates",
    [
        ["5. Mrz 2024", "1. Mai 2024", "2. Okt. 2024", "1. Dezember 2024"],
        ["01-févr.-24", "03-juin-24", "1er juil. 2024", "02-août-24"],
        ["9 de enero de 2024", "2 abr 2024", "1 ago 2024", "1 dic 2024"],
    ],
)
def test_months_in_other_languages_are_put_in_order(dates):
    data = read_text("when;mass\n" + "".join(f"{date};1,5\n" for date in reversed(dates)))
    assert (data.column("when").kind, list(data.column("when").labels)) == ("date", dates)


def test_a_word_between_numbers_is_no_month():
    assert read_text("tube,mass\n1 red 20,1.5\n2 red 21,2.5\n").column("tube").kind == "text"


def test_formula_errors_are_named_for_the_sheet_that_is_read(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "errors.xlsx") as book:
        for name in ("clean", "faulty"):
            sheet = book.add_worksheet(name)
            for row, values in enumerate([["mass", "len", "depth"], *VALUES]):
                sheet.write_row(row, 0, values)
        sheet.write_formula("B3", "=1/0", None, "#DIV/0!")
    assert "error-cells" not in codes(read_files(tmp_path / "errors.xlsx"))
    data = read_files(tmp_path / "errors.xlsx", sheet="faulty")
    assert numbers(data)[1] == [2.5, None, 9.5]
    assert notice(data, "error-cells").text.endswith(": B3.")


def test_an_xls_workbook():
    data = read_files(Path(__file__).with_name("survey.xls"))
    assert (features(data), numbers(data)) == (["mass", "Länge"], [[1.5, 20.25], [2.5, None], [4, 21], [3.25, 18]])
    assert cells(data, "date")[0] == "2024-03-01"
    assert "“data” was read" in notice(data, "sheet").text


def test_a_questionnaires_wording_below_the_names_is_no_sample():
    data = read_text(f"{HEADER}Who?,How heavy?,How long?,How deep?\nQID0,QID1,QID2,QID3\n{BODY}")
    assert (features(data), numbers(data)) == (["mass", "len", "depth"], VALUES)


def spectra(corner, n_points):
    return f"{corner},k,l,m\n" + "".join(f"{10 + n / 4},{n % 7}.5,{n % 5}.5,{n % 3}.5\n" for n in range(n_points))


@pytest.mark.parametrize("corner", ["cm-1", "nm", "ppm", "2Theta (°)"])
def test_spectra_in_columns_are_known_by_the_unit_of_their_axis(corner):
    data = read_text(spectra(corner, 60))
    assert (cells(data, "sample"), features(data)[:2]) == (list("klm"), ["10.0", "10.25"])


@pytest.mark.parametrize("corner", ["ppm", "Time (s)"])
def test_a_short_evenly_rising_column_stays_a_feature_with_a_warning(corner):
    data = read_text(spectra(corner, 12))
    assert features(data)[0] == corner
    assert "even steps" in notice(data, "doubtful-feature").text


def test_measured_wavelengths_do_not_turn_the_table_round():
    data = read_text("wavelength,k,l,m\n" + "".join(f"{n * 5 % 8}.5,{n % 7}.5,{n % 5}.5,{n % 3}.5\n" for n in range(8)))
    assert features(data) == ["wavelength", "k", "l", "m"]


def test_numbered_genes_in_no_order_name_the_features():
    data = read_text(matrix("GeneID,k,l,m,n", "{n}07,{counts}").replace("307", "9907"))
    assert (features(data)[:3], numbers(data)) == (["107", "207", "9907"], COUNTS.T.tolist())


@pytest.mark.parametrize(("name", "cell"), [("barcode", "40{}0638133"), ("sampled", "2024031{}")])
def test_barcodes_and_dates_in_digits_are_no_features(name, cell):
    rows = [f"{row},{cell.format(digit)}\n" for row, digit in zip(BODY.splitlines(), "7294", strict=True)]
    assert numbers(read_text(HEADER.replace("\n", f",{name}\n") + "".join(rows))) == VALUES


def test_means_between_the_groups_are_pointed_out():
    assert "“Mean”" in notice(read_text(HEADER + f"{BODY}Mean,2.8,19.75,6\n" * 2), "summary-rows").text


def test_labels_of_merged_cells_are_pointed_out():
    rows = [f"{group},{row}\n" for group, row in zip(["low", "", "high", ""], BODY.splitlines(), strict=True)]
    assert "“dose”" in notice(read_text(f"dose,{HEADER}" + "".join(rows)), "merged-cells").text


@pytest.mark.parametrize(("top", "left"), [(0, 0), (2, 3)])
def test_a_merged_cell_labels_every_row_that_it_spans(tmp_path, top, left):
    with xlsxwriter.Workbook(tmp_path / "merged.xlsx") as book:
        sheet = book.add_worksheet()
        for row, values in enumerate([["mass", "len", "depth"], ["g", "mm", "mm"], *VALUES]):
            sheet.write_row(top + row, left + 1, values)
        for row, label in ((0, "dose"), (2, "low"), (4, "high")):
            sheet.merge_range(top + row, left, top + row + 1, left, label)
    data = read_files(tmp_path / "merged.xlsx")
    assert (cells(data, "dose"), numbers(data)) == (["low", "low", "high", "high"], VALUES)
    assert "merged-rows" in codes(data)


def test_an_empty_sheet_before_the_table_is_passed_over(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "second.xlsx") as book:
        book.add_worksheet()
        sheet = book.add_worksheet()
        for row, values in enumerate([["mass", "len", "depth"], *VALUES]):
            sheet.write_row(row, 0, values)
    assert numbers(read_files(tmp_path / "second.xlsx")) == VALUES


@pytest.mark.parametrize(
    "head",
    [
        "a,b,c,kind\n\nc,c,c,d\n,,meta,class",
        "a,b,c,kind\nc,c,c,d\n,,,\n,,meta,class",
        "a,b,c,kind,Remarks\nc,c,c,d,checked\n,,meta,class,redo",
    ],
)
def test_the_header_of_orange_bears_an_empty_row_or_a_remark(head):
    rest = "," * ("Remarks" in head)
    data = read_text(head + "".join(f"\n{n % 5}.5,{n % 3}.25,{n}.1,{n % 2}{rest}" for n in range(8)))
    assert (data.n_samples, features(data), data.target.name) == (8, ["a", "b"], "kind")


def test_a_row_of_units_below_the_samples_names_is_no_feature():
    data = read_text(matrix("gene,k,l,m,n\n,reads,reads,reads,reads", "g{n},{counts}") + "\n__no_feature,1,2,3,4")
    assert [column.name for column in data.columns] == ["sample", *(f"g{n}" for n in range(1, 9))]
    assert "units-row" in codes(data)
