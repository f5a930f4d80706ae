"""An account of where the data came from, how it was read and what was done to it."""

import platform
from importlib import import_module
from pathlib import Path

import numpy as np

from eigenlens_engine.core.notices import counted, listed
from eigenlens_engine.formats.reading import Reading
from eigenlens_engine.methods.faces.stages import gallery
from eigenlens_engine.prepare.stages import RowState, full_table, row_states
from eigenlens_engine.project.links import checksum, stamp_of
from eigenlens_engine.settings.preparation import Preparation
from eigenlens_engine.settings.reading import ALIGNED, WHITESPACE
from eigenlens_engine.sources.current import open_source
from eigenlens_engine.sources.loading import source_stream
from eigenlens_engine.sources.pictures.framing import size_text
from eigenlens_engine.sources.tables.preview import preview_of
from eigenlens_engine.stages import Run, stage
from eigenlens_engine.version import __version__

Facts = list[tuple[str, str]]

_MOST_FILES = 5
_MARKS = {",": "comma", ";": "semicolon", "\t": "tab", ".": "point", WHITESPACE: "spaces", ALIGNED: "aligned columns"}
_FORMATS = {"text": "delimited text", "workbook": "workbook", "arff": "ARFF", "parquet": "Parquet", "numpy": "NumPy"}
_TRANSFORMS = {
    "log": "natural logarithm",
    "log2": "base-2 logarithm",
    "log10": "base-10 logarithm",
    "log1p": "natural logarithm of 1 + x",
    "sqrt": "square root",
}
_LIBRARIES = {"NumPy": "numpy", "SciPy": "scipy", "scikit-learn": "sklearn", "pandas": "pandas", "polars": "polars"}


@stage
def reading_of(run: Run) -> Reading:
    """What the reader finds out about a table file."""
    return preview_of(open_source(run), run.progress).reading


def source_facts(run: Run) -> Facts:
    source = open_source(run)
    if source.sample:
        return [("Source", f"“{source.sample}”, which comes with Eigenlens")]
    facts = [("Source", listed([Path(path).name for path in source.paths]) or "a pasted table")]
    for path in map(Path, source.paths[:_MOST_FILES]):
        label = f"SHA-256 of {path.name}" if len(source.paths) > 1 else "SHA-256"
        if not path.exists() or 0 < source.stamp < stamp_of(path):
            return [*facts, (label, "unknown: the file has changed or gone since it was opened")]
        facts.append((label, checksum(path, run.progress)))
    return facts + _reading_facts(reading_of(run)) if source.kind == "table" else facts


def _reading_facts(reading: Reading) -> Facts:
    found = reading.found
    facts = {
        "Format": _FORMATS.get(reading.format or ""),
        "Sheet": found.sheet,
        "Encoding": found.encoding,
        "Separator": _MARKS.get(found.separator or "", found.separator),
        "Decimal mark": _MARKS.get(found.decimal or ""),
        "Header": None if found.header_row is None else f"row {found.header_row}" if found.header_row else "none",
        "Units": "in the row below the header" if found.units_row else None,
        "Samples": "in columns, so the table was transposed" if found.transpose else "in rows",
        "Read as missing": listed([f"“{mark}”" for mark in reading.missing_marks if mark], 10),
    }
    return [(name, text) for name, text in facts.items() if text]


def role_facts(run: Run) -> Facts:
    columns = full_table(run).columns
    titles = {"feature": "Features", "target": "Target", "id": "Ids", "annotation": "Annotations", "ignored": "Ignored"}
    names = {title: [column.name for column in columns if column.role == role] for role, title in titles.items()}
    return [(title, listed(found, 15)) for title, found in names.items() if found]


def preparation_steps(run: Run) -> list[str]:
    """In the order in which they are taken, each as a sentence that can go into a paper."""
    source, derived = open_source(run), run.read(lambda recipe: recipe.derived)
    steps = _picture_steps(run) if source.kind == "images" else []
    if source.kind == "texts" or run.read(lambda recipe: recipe.text.column):
        steps += _text_steps(run)
    steps += [f"“{column.name}” was computed as {column.formula}." for column in derived]
    return steps + _row_steps(run)


def _picture_steps(run: Run) -> list[str]:
    settings = run.read(lambda recipe: recipe.faces)
    crop, trim = settings.framing.crop, settings.framing.trim
    steps = ["The pictures were read as grey levels."]
    if settings.min_pictures > 1:
        steps.append(f"Only people with at least {settings.min_pictures} pictures were kept.")
    if crop:
        steps.append(f"They were cropped to {crop.width} × {crop.height} pixels from ({crop.left}, {crop.top}).")
    if settings.framing.resize not in (None, 1):
        steps.append(f"They were resized by a factor of {settings.framing.resize:g}.")
    if trim:
        steps.append(f"A margin of {counted(trim, 'pixel')} was cut from each side.")
    if settings.equalise:
        steps.append("The histogram of each was equalised.")
    return [*steps, f"Each was analysed as one row of {size_text(gallery(run).frame.size)} pixels."]


def _text_steps(run: Run) -> list[str]:
    settings = run.read(lambda recipe: recipe.text)
    cleaning = settings.cleaning
    removed = [name for name in ("headers", "quotes", "footers", "punctuation") if getattr(cleaning, name)]
    steps = [f"Only the texts in “{settings.part}” were used."] if settings.part else []
    if removed:
        steps.append(f"The texts were stripped of {joined(removed)}.")
    if cleaning.lower_case:
        steps.append("Words were counted in lower case.")
    weights = "TF-IDF weights" if settings.features == "tfidf" else "counts"
    words = f"the {weights} of up to {counted(settings.vocabulary, 'word')}"
    words += ", common English words aside" if settings.skip_common else ""
    return [*steps, f"Each text was described by {'its lengths' if settings.features == 'lengths' else words}."]


def _row_steps(run: Run) -> list[str]:
    states, filters = row_states(run), run.read(lambda recipe: recipe.preparation.filters)
    counts = np.bincount(states, minlength=len(RowState)).tolist()
    tests = joined([f"“{each}”" for each in filters])
    if source_stream(run):  # the counts would be those of its sample
        excluded, missing = run.read(lambda recipe: (recipe.excluded_rows, recipe.preparation.missing))
        taken = [
            (bool(excluded), f"{_were(len(excluded), 'sample')} excluded by hand."),
            (bool(filters), f"Only samples with {tests} were kept."),
            (missing == "drop-rows", "Samples with missing values were left out."),
        ]
        return [text for is_taken, text in taken if is_taken]
    steps = []
    if count := counts[RowState.EXCLUDED]:
        rows = full_table(run).row_ids[states == RowState.EXCLUDED] + 1
        which = f"{'row' if count == 1 else 'rows'} {listed(list(map(str, rows.tolist())), 30)}"
        steps.append(f"{_were(count, 'sample')} excluded by hand ({which}).")
    if filters:
        steps.append(f"Only samples with {tests} were kept, which left out {counts[RowState.FILTERED]:,}.")
    if count := counts[RowState.INCOMPLETE]:
        steps.append(f"{_were(count, 'sample')} left out for missing values.")
    return steps


def feature_steps(run: Run, codes: set[str]) -> list[str]:
    """`codes` are those of the preparer's notices, which tell the steps that had something to do."""
    settings = run.read(lambda recipe: recipe.preparation)
    percent = 0 if settings.missing == "drop-columns" else settings.most_missing_percent
    fault = {0: "missing values", 100: "no values"}.get(percent, f"over {percent}% of their values missing")
    transform = _TRANSFORMS.get(settings.transform)
    steps = [
        ("missing-columns" in codes, f"Features with {fault} were left out."),
        ("constant-columns" in codes, "Constant features were left out."),
        ("missing-filled" in codes, f"Missing values were filled {_filling(settings)}."),
        (settings.normalisation == "sum", "Each sample was divided by its sum."),
        (bool(transform), f"The values were transformed by the {transform}."),
        ("outside-transform" in codes, f"Values outside its domain were first replaced by {_floor(settings)}."),
        (settings.normalisation == "snv", "Each sample was centred and scaled (standard normal variate)."),
        ("most-variable" in codes, f"The {settings.most_variable:,} features of largest variance were kept."),
        ("one-hot" in codes, "Categories were coded as 0/1 columns."),
    ]
    return [text for is_taken, text in steps if is_taken]


def _filling(settings: Preparation) -> str:
    return {
        "median": "with the feature's median",
        "half-minimum": "with half the feature's smallest positive value",
        "neighbours": f"from the {counted(settings.fill_neighbours, 'nearest sample')}",
        "pca": f"by iterative PCA with up to {counted(settings.fill_components, 'component')}",
    }.get(settings.missing, "with the feature's mean")


def _floor(settings: Preparation) -> str:
    floors = {"sqrt": "0", "log1p": "the midpoint of −1 and the feature's smallest value above it"}
    return floors.get(settings.transform, "half the feature's smallest positive value")


def _were(count: int, noun: str) -> str:
    return f"{counted(count, noun)} {'was' if count == 1 else 'were'}"


def joined(parts: list[str]) -> str:
    """'a, b and c'."""
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def library_versions() -> Facts:
    from importlib.metadata import PackageNotFoundError, version

    def version_of(name: str, module: str) -> str:
        try:
            return version(name)
        except PackageNotFoundError:  # an installed program may have the modules without their metadata
            return str(import_module(module).__version__)

    libraries = {**_LIBRARIES, "mrmr-selection": "mrmr"}
    return [
        ("Eigenlens", __version__),
        ("Python", f"{platform.python_version()} on {platform.system()}"),
        *((name, version_of(name, module)) for name, module in libraries.items()),
    ]
