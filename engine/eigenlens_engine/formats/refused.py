"""Formats that people bring and that are not read, each with the way out."""

import re
from dataclasses import dataclass

from eigenlens_engine.core.errors import ReadError

_CSV = "Export the table from there as CSV or xlsx"
_COPY = "Copy the table and paste it into Eigenlens, or into a workbook"
_PEAKS = "Make a table of peaks or proteins with MZmine, MS-DIAL or MaxQuant, and open that"
_SPECTRA = "Export the spectra from the instrument's program as text, JCAMP-DX or SPC"
_XML = rb"(\xef\xbb\xbf)?\s*<.{0,600}"


@dataclass(frozen=True)
class Refused:
    title: str
    remedy: str
    suffixes: str = ""  # these tell only where the content is binary
    signature: bytes = b""


REFUSED = (
    Refused(
        "an mzML or mzXML file of raw mass spectra",
        _PEAKS,
        ".mzmlb",
        _XML + rb"(?<=<)(indexedmzML|mzML|mzXML|mzData)\b",
    ),
    Refused("an MGF file of mass spectra", _PEAKS, "", rb"(?:[^\n,;\t]{0,200}\n){0,20}BEGIN IONS"),
    Refused("a Thermo raw file", _PEAKS, "", rb"\x01\xa1F\0i\0n\0n\0i\0g\0a\0n"),
    Refused("a Bruker diffraction raw file", "Export it as xy text", "", rb"RAW[ 1-4].{0,4}\0"),
    Refused("an instrument's raw file", "Export the results from the instrument's program as CSV", ".raw .d .ch .uv"),
    Refused("a raw file of a Sciex, Bruker or Shimadzu instrument", _PEAKS, ".wiff .wiff2 .baf .tdf .lcd .qgd"),
    Refused(
        "a netCDF file",
        "Save the table as CSV, or make one from chromatograms with MZmine",
        ".nc .nc4 .cdf",
        rb"CDF[\x01\x02\x05]",
    ),
    Refused("a Renishaw WDF file", _SPECTRA, ".wdf", rb"WDF1.{0,4}\0"),
    Refused("a PerkinElmer spectrum", _SPECTRA, ".sp .fsm", rb"PEPE.{0,44}\0"),
    Refused("a Horiba LabSpec file", _SPECTRA, ".l6s .l6m .ngs .ngc"),
    Refused("a WITec, Jasco, ASD or Princeton spectrum", _SPECTRA, ".wip .wid .jws .asd .spe"),
    Refused("a raw NMR file", "Process and bin the spectra in the NMR program, and export CSV", ".fid .jdf .mnova"),
    Refused(
        "an FCS file of flow cytometry",
        "Export the events or the gates' statistics as CSV",
        ".fcs",
        rb"FCS[23]\.\d    ",
    ),
    Refused("an Affymetrix CEL file", "Open the normalised matrix, such as GEO's series matrix", ".cel", rb"\[CEL\]"),
    Refused(
        "a file of sequencing reads",
        "Count them with featureCounts or HTSeq, and open the counts",
        ".bam .cram",
        rb"BAM\x01|@\S[^\n]*\n[ACGTN]+\r?\n\+",
    ),
    Refused("a VCF file of variants", "Export the genotypes as a table of numbers", ".bcf", rb"##fileformat=VCF"),
    Refused("a Matrix Market file", "Save it with its names as h5ad or CSV", "", rb"%%MatrixMarket"),
    Refused("a BIOM or QIIME 2 file", "Convert it with “biom convert --to-tsv”", ".biom .qza"),
    Refused("a GCTx, loom or Seurat file", "Save it as GCT, h5ad or CSV", ".gctx .loom .h5seurat"),
    Refused("a JMP table", _CSV, ".jmp"),
    Refused("a GraphPad Prism file", _CSV, ".prism .pzf .pzfx", _XML + rb"<GraphPadPrismFile|PCFFGRA4"),
    Refused("an Unscrambler or SIMCA file", _CSV, ".unsb .00d .usp"),
    Refused("an Origin project", _CSV, ".opj .opju .ogw", rb"CPYU?A \d"),
    Refused("a Minitab or Statistica file", _CSV, ".mtw .mpj .mwx .mpx .sta"),
    Refused("a jamovi or JASP file", _CSV, ".omv .jasp"),
    Refused(
        "an SPSS output or portable file", "Save the data from SPSS as .sav", ".spv", rb".{40}ASCII SPSS PORT FILE"
    ),
    Refused("an Apple Numbers file", _CSV, ".numbers"),
    Refused("a database", _CSV, ".mdb .accdb", rb"SQLite format 3\0|\0\x01\0\0Standard (Jet|ACE)"),
    Refused("a Feather or Arrow file", "Save it as Parquet", ".feather .arrow", rb"ARROW1\0|FEA1\0"),
    Refused("a Python pickle", "Save the table as CSV, Parquet or npz", ".pkl .pickle .joblib"),
    Refused("a Word or Writer document", _COPY, ".doc .docx .odt", rb"\{\\rtf"),
    Refused("a presentation", _COPY, ".ppt .pptx .odp"),
    Refused("a PDF document", _COPY, "", rb"%PDF-"),
    Refused("a 7z archive", "Unpack it first, or pack it as zip", "", rb"7z\xbc\xaf\x27\x1c"),
    Refused("a RAR archive", "Unpack it first, or pack it as zip", "", rb"Rar!\x1a\x07"),
    Refused("packed with Zstandard", "Unpack it first", "", rb"\x28\xb5\x2f\xfd"),
)


def refuse_known(name: str, start: bytes | None) -> None:
    """Raises if the file that begins so is one of them. Some instruments write a folder, which has no start."""
    suffix = "." + name.lower().removesuffix(".gz").rpartition(".")[2]
    head = (start or b"")[:4096]
    is_binary = start is None or (b"\0" in head and not head.startswith((b"\xff\xfe", b"\xfe\xff")))
    signed = (each for each in REFUSED if each.signature and re.match(each.signature, head, re.DOTALL))
    named = (each for each in REFUSED if is_binary and "." in name and suffix in each.suffixes.split())
    if found := next(signed, None) or next(named, None):
        raise ReadError(f"{name} is {found.title}, which Eigenlens does not read. {found.remedy}.")
