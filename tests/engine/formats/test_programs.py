"""The tables of analysis programs, as they write them and as Excel saves them again."""

import csv

import openpyxl
import pytest

from eigenlens_engine.core.errors import ReadError, SettingsError
from support.tables import cells, codes, features, notice, numbers, read_files, read_text

MAXQUANT = """\
Protein IDs|Gene names|Score|Intensity|Intensity a|Intensity b|LFQ intensity a|LFQ intensity b|Reverse|Contaminant
P1;P2|ALB;AFP|3.5|30|10|20|1.5|0||
REV__P3||1.5|3|1|2|7|8|+|
P4||2.5|70|30|40|2.25|4.5||
CON__P5|KRT1|9.5|3|1|2|7|8||+"""
TMT = """\
Protein IDs|Reporter intensity 1|Reporter intensity 1 x|Reporter intensity 1 y|Reporter intensity count 1 x|Intensity x
P1|4|1.5|2.5|1|9
P2|9|3.5|5.5|1|9"""
SILAC = """\
Protein IDs|Ratio H/L|Intensity|Intensity L|Intensity x|Intensity L x|Intensity H x
P1|1|4|1.5|4|1.5|2.5
P2|1|9|3.5|9|3.5|5.5"""
MZMINE_2 = """\
row ID|row m/z|row retention time|row identity (main ID)|a.mzML Peak area|a.mzML Peak height|b.mzML Peak area|
7|195.08765|1.052|caffeine|1.5|9|0|
9|301.125|12.5||2.25|9|4.5|"""
MZMINE_3 = """\
id|area|rt|mz|datafile:a.mzML:feature_state|datafile:a.mzML:area|datafile:a.mzML:rt|datafile:b.mzML:area
7|1.5|1.052|195.08765|DETECTED|1.5|1.5|
9|4.5|12.5|301.125|DETECTED|2.25|12.5|4.5"""
MSDIAL = """\
||||Class|1|2|NA|NA
||||Batch ID|1|1|Average|Stdev
Alignment ID|Average Rt(min)|Quant mass|Metabolite name|EI spectrum|a|b|1|1
0|4.5|73.5|Unknown|73:10 74:2|1.5|3|1.5|0
1|6.25|147.5|glycine|147:5|2.25|4.5|2.25|0"""
GCT_2 = "#1.2\n2|2\nName|Description|a|b\n1_at|TP53|1.5|3\n2_at|na|2.25|4.5"
GCT_3 = "#1.3\n2|2|1|1\nid|entrez|a|b\ndose|na|-666|10\n1_at|7157|1.5|3\n2_at|1956|2.25|4.5"
GEO = """\
!Series_title|A study

!Sample_title|first|second
!Sample_characteristics_ch1|sex: f|tissue: gut
!Sample_characteristics_ch1|tissue: liver|
!series_matrix_table_begin
ID_REF|a|b
1_at|1.5|3
2_at|2.25|4.5
!series_matrix_table_end"""
HTSEQ = "gene|a|b\ng1|1|3\ng2|2|4\n__no_feature|90|80\n__ambiguous|9|8"
FEATURE_COUNTS = (
    "# Program:featureCounts\nGeneid|Chr|Start|End|Strand|Length|in/a|in/b\ng1|1|5|9|+|5|1|3\ng2|1|15|19|-|5|2|4"
)
ORANGE = "n|x|y|kind\ncontinuous|c|continuous|2 1\nmeta|||class\n7|1.5|2.25|1\n8|3|4.5|2"
PREFIXED = "mC#n|C#x|C#y|cD#kind\n7|1.5|2.25|1\n8|3|4.5|2"
USUAL = [[1.5, 2.25], [3, 4.5]]
PEAKS = ["7_195.0876_1.05", "9_301.1250_12.50"]
TABLES = {
    "maxquant": (MAXQUANT, ["P1;P2", "P4"], [[1.5, 2.25], [None, 4.5]]),
    "tmt": (TMT, ["P1", "P2"], [[1.5, 3.5], [2.5, 5.5]]),
    "silac": (SILAC, ["P1", "P2"], [[1.5, 3.5], [2.5, 5.5]]),
    "mzmine 2": (MZMINE_2, PEAKS, [[1.5, 2.25], [0, 4.5]]),
    "mzmine 3": (MZMINE_3, PEAKS, [[1.5, 2.25], [None, 4.5]]),
    "msdial": (MSDIAL, ["0_73.5000_4.50", "1_147.5000_6.25"], USUAL),
    "gct 1.2": (GCT_2, ["1_at", "2_at"], USUAL),
    "gct 1.3": (GCT_3, ["1_at", "2_at"], USUAL),
    "geo": (GEO, ["1_at", "2_at"], USUAL),
    "htseq": (HTSEQ, ["g1", "g2"], [[1, 2], [3, 4]]),
    "featurecounts": (FEATURE_COUNTS, ["g1", "g2"], [[1, 2], [3, 4]]),
    "orange": (ORANGE, ["x", "y"], USUAL),
    "orange, prefixed": (PREFIXED, ["x", "y"], USUAL),
}


def is_number(text):
    return text.replace(".", "", 1).lstrip("-").isdecimal()


def saved(path, table, form):
    rows = [line.split("|") for line in table.splitlines()]
    if form == "xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append([float(cell) if is_number(cell) else cell or None for cell in row])
        book.save(path)
        return path
    if form != "\t":
        rows = [row + [""] * (max(map(len, rows)) - len(row)) for row in rows]
    if form == ";":
        rows = [[cell.replace(".", ",") if is_number(cell) else cell for cell in row] for row in rows]
    with path.open("w", newline="") as file:
        csv.writer(file, delimiter=form).writerows(rows)
    return path


def read(table, **options):
    return read_text(table.replace("|", "\t"), **options)


@pytest.mark.parametrize("form", ["\t", ",", ";", "xlsx"])
@pytest.mark.parametrize("kind", TABLES)
def test_a_table_is_read_alike_in_every_form(tmp_path, kind, form):
    table, names, values = TABLES[kind]
    data = read_files(saved(tmp_path / "t.txt", table, form))
    assert (features(data), numbers(data)) == (names, values)
    assert [each.text for each in data.notices if each.level == "warning"] == []


def test_maxquant_says_what_it_left_out_and_offers_the_other_intensities():
    data = read(MAXQUANT)
    assert "1 reverse, 1 contaminant" in notice(data, "flagged-rows").text
    assert (cells(data, "sample"), data.features[0].title) == (["a", "b"], "ALB")
    assert "“Intensity”" in notice(data, "intensity").text
    assert numbers(read(MAXQUANT, intensity="intensity")) == [[10, 30], [20, 40]]
    with pytest.raises(SettingsError, match="no intensity called “iBAQ”"):
        read(MAXQUANT, intensity="iBAQ")


def test_peaks_keep_their_names_and_places():
    peak = read(MZMINE_2).features[0]
    assert (peak.title, peak.about) == ("caffeine", "m/z 195.0876, RT 1.05")
    assert [peak.title for peak in read(MSDIAL).features] == ["", "glycine"]


def test_the_rows_about_the_samples_are_kept():
    assert cells(read(MSDIAL), "Class") == ["1", "2"]
    assert cells(read(GCT_3), "dose") == ["", "10"]
    assert (cells(data := read(GEO), "tissue"), cells(data, "sex")) == (["liver", "gut"], ["f", ""])
    assert (read(ORANGE).target.name, list(read(ORANGE).target.labels)) == ("kind", ["2", "1"])


def test_several_rows_of_labels_are_no_questionnaire():
    about = "tissue|na|gut|gut|lung|lung\ndiet|na|x|y|x|y\nstrain|na|p|q|q|p\nbirth|na|u|u|u|v"
    data = read(f"#1.3\n2|4|1|4\nid|entrez|a|b|e|f\n{about}\ng1|1|1.5|2|3|4\ng2|2|2.5|1|7|3")
    assert (features(data), data.target.name) == (["g1", "g2"], "tissue")


@pytest.mark.parametrize("table", [GCT_2, GEO])
def test_a_table_that_lacks_its_end_gets_a_warning(table):
    assert "stated-size" in codes(read(table.rpartition("\n")[0]))


def test_a_series_without_values_says_where_they_are():
    with pytest.raises(ReadError, match="supplementary"):
        read(GEO.replace("1_at|1.5|3\n2_at|2.25|4.5\n", ""))


def test_the_rows_can_be_read_as_they_stand():
    assert read(MAXQUANT, transpose=False).n_samples == 4


def test_the_counters_go_from_the_end_of_a_long_table():
    genes = "".join(f"ENSG{number:011}|{number}|{number + 1}|{number + 3}\n" for number in range(110_000))
    data = read(f"gene_id|a|b|c\n{genes}__no_feature|9|9|9\n__ambiguous|8|8|8")
    assert (data.n_samples, len(data.features), "counter-rows" in codes(data)) == (3, 110_000, True)


@pytest.mark.parametrize("header", ["Protein IDs|x|y", "row ID|x|y", "Geneid|x|y", "class|x|y", "C#1|C#2|C#3"])
def test_one_familiar_name_does_not_make_a_table_a_programs(header):
    assert read(f"{header}\n1.5|2.5|3.5\n2.5|1.5|4.5\n4.5|0.5|2\n0.5|6.5|1").n_samples == 4
