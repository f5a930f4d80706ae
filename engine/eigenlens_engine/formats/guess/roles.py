"""What each column is probably for. A numeric column leaves the features only with a notice."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice, pairwise

import numpy as np

from eigenlens_engine.core.arrays import Floats
from eigenlens_engine.core.dataset import Column, Dataset, Role
from eigenlens_engine.core.notices import Fix, Notice, counted, listed
from eigenlens_engine.formats.guess import words
from eigenlens_engine.formats.guess.head import is_monotonic
from eigenlens_engine.formats.guess.prose import prose_column
from eigenlens_engine.settings.reading import ReadOptions

# What the layout knows of a column, given as its `why` before the guess.
ROW_NAMES = "it comes first and has no name"
UNNAMED = "it has no name and is mostly empty"
ON_TOP = "the file keeps it apart from the measurements"

_MOST_CODES = 12
_MOST_CLASSES = 60
_MOST_CODED_COLUMNS = 4  # more, and small whole numbers are simply how this table measures
_FEWEST_RUNNING = 8  # fewer rows count up by chance
_FEWEST_WAVELENGTHS = 20
_MOST_DESCRIPTIONS = 40
_MEASURED_PER_DESCRIPTION = 20
_FEWEST_SETS = 10
_MOST_REPEATS = 10
_FEWEST_QUESTIONS = 3
_NARROW = 1000  # columns; in a wider table, a heading alone is not looked into
_PROBED_ROWS = 128


def with_guessed_roles(data: Dataset, found: ReadOptions) -> Dataset:
    as_version_1 = found.as_version_1
    guess = _Guess(data, as_version_1)
    guess.from_layout()
    guess.margin_notes()
    guess.empty_columns()
    if not as_version_1:
        guess.uncertainties(bool(found.transpose))
        guess.tags()
    if found.transpose and not as_version_1:
        guess.subtotals()
    guess.identifiers()
    guess.calendar()
    guess.axis()
    guess.named_classes()
    if as_version_1 or not guess.questionnaire():
        guess.text_target()
        if found.transpose and not as_version_1:
            guess.codes_on_top()
        guess.beside_spectrum()
        if not as_version_1:
            guess.among_descriptions()
        guess.class_codes()
    return replace(data, columns=tuple(guess.columns.values()), notices=(*data.notices, *guess.notices))


class _Guess:
    def __init__(self, data: Dataset, is_old: bool) -> None:
        self.data, self.is_old = data, is_old
        self.notices: list[Notice] = []
        self.columns = {
            column.name: column if column.kind == "number" else replace(column, role="annotation", why="")
            for column in data.columns
        }
        # A few rows rule out most columns at once, so that only the rest are looked at in full.
        probe = data.numbers[:: max(data.n_samples // _PROBED_ROWS, 1)]
        slots = np.flatnonzero(np.nansum(probe[:3] % 1, axis=0) == 0)
        probe = np.sort(probe[:, slots], axis=0)
        is_blank, steps = np.isnan(probe).sum(axis=0) == len(probe), (probe[1:] > probe[:-1]).sum(axis=0)
        signs = np.zeros((4, data.numbers.shape[1]), dtype=bool)
        is_whole = (np.isnan(probe) | (probe == np.round(probe))).all(axis=0) & ~is_blank
        signs[:, slots] = is_blank, is_whole, steps < _MOST_CODES, steps == len(probe) - 1
        # As lists, since a wide table asks them column by column. The last two hold only for whole numbers.
        self.is_blank, self.is_whole, self.has_few_values, self.has_no_repeats = signs.tolist()
        self._whole = [column.name for column in data.columns if column.kind == "number" and self.is_whole[column.slot]]

    @property
    def features(self) -> list[Column]:
        return [column for column in self.columns.values() if column.role == "feature"]

    @property
    def has_target(self) -> bool:
        return any(column.role == "target" for column in self.columns.values())

    def from_layout(self) -> None:
        first = self.data.columns[0]
        if first.why == ROW_NAMES:
            self.columns[first.name] = first = replace(self.columns[first.name], why="")
            if first.kind == "text":
                self._give(first, "id", ROW_NAMES)
            elif first.kind == "number" and self.is_whole[first.slot] and self.has_no_repeats[first.slot]:
                self._take_out([first], "id", "comes first and has no name")
        on_top = [column for column in self.features if column.why == ON_TOP]
        for column in on_top:
            is_coded = bool(self._codes(column, _MOST_CLASSES if len(on_top) == 1 else _MOST_CODES))
            is_target = words.TARGET.fullmatch(column.name) or column.name == "y"
            self._give(column, "target" if is_target and not self.has_target else "annotation", ON_TOP, is_coded)
        if on_top:
            names = _names(on_top)
            text = f"Taken to describe the samples, and so left out of the features: {listed(names)}."
            fix = Fix("Use as features", roles=_roles(names, "feature"))
            self.notices.append(
                Notice("guessed-role", f"{text} To change that, use the Data tab or --feature.", fix=fix)
            )

    def margin_notes(self) -> None:
        """Remarks and sums typed beside the table."""
        notes = []
        for column in self.data.columns:
            if column.why != UNNAMED:
                continue
            if 3 * np.count_nonzero(~np.isnan(self.data.values(column))) < self.data.n_samples:
                notes.append(column)
                self._give(column, "ignored", UNNAMED)
            else:
                self.columns[column.name] = replace(self.columns[column.name], why="")
        if notes:
            text = f"Left out as notes beside the table, with no name and few cells: {listed(_names(notes))}."
            self.notices.append(Notice("margin-notes", f"{text} To change that, use the Data tab or --feature."))

    def empty_columns(self) -> None:
        blank = [column for column in self.features if self.is_blank[column.slot]]
        empty = [column for column in blank if np.isnan(self.data.values(column)).all()]
        for column in empty:
            self._give(column, "ignored", "it holds no number")
        if empty:
            text = f"{counted(len(empty), 'column')} without a single number left out: {listed(_names(empty))}."
            self.notices.append(Notice("empty-columns", text))

    def uncertainties(self, is_turned: bool) -> None:
        """An instrument follows each value with its error, and puts its settings before the first."""
        columns = self.data.columns
        if len(columns) > _NARROW:
            return
        errors = [
            at
            for at, (before, column) in enumerate(pairwise(columns), 1)
            if (match := words.ERROR.fullmatch(column.name))
            and before.name.startswith(match[1])
            and before.kind == "number"
        ]
        if len(errors) < 2:
            return
        features = {column.name for column in self.features}
        if paired := [columns[at] for at in errors if columns[at].name in features]:
            # Instruments write columns. Someone has arranged rows, and may want them all.
            if is_turned:
                self._doubt(paired, "annotation", "seem to give the errors of other rows")
                return
            self._take_out(paired, "annotation", "give the errors of other columns")
        settings = [column for column in columns[: errors[0] - 1] if column.name in features]
        if settings and len(errors) >= max(2 * len(settings), 5):
            self._take_out(settings, "annotation", "came before the measurements, without an error")

    def subtotals(self) -> None:
        """Rows of the file that are named like totals. Among measurements, “Total N” may be one of them."""
        features = self.features
        totals = [column for column in features if re.match(r"(?i)tot(al)?\b", column.name)][:_MOST_CODES]
        if not all(self.is_whole[column.slot] or self.is_blank[column.slot] for column in features):
            totals = list(filter(self._adds_up, totals))
        if totals:
            self._take_out(totals, "annotation", "are totals" if totals[1:] else "is a total")

    def tags(self) -> None:
        """Whole numbers that name the samples, in no order."""
        whole, first = self._whole_features(), self.data.columns[0]
        for column in whole[:2]:
            if words.names_rows(column.name) or words.DESIGN.fullmatch(column.name):
                continue
            is_first, values = column.name == first.name, self.data.values(column)
            if words.vote(column.name) < 0 and (is_first or len(whole) <= _MOST_CODED_COLUMNS):
                self._take_out([column], "id", "is named like an identifier")
            elif is_first and not whole[1:] and len(self.features) > 3 and not column.unit and _are_tags(values):
                self._doubt([column], "id", "may number the samples, with a new whole number in each row")

    def questionnaire(self) -> bool:
        """With no number at all, the words are the measurements."""
        classes = [column for column in self.columns.values() if column.kind == "category" and not column.why]
        if self.features or len(classes) < _FEWEST_QUESTIONS or self._has_texts():
            return False
        for column in classes:
            self._give(column, "feature", "the table has no numbers")
        text = f"There are no numbers, so {counted(len(classes), 'column')} of labels are the features."
        self.notices.append(Notice("labels-only", text))
        return True

    def _has_texts(self) -> bool:
        """Beside many questions, a column of prose is the comments."""
        prose = prose_column(self.data)
        return prose is not None and prose.kind == "text" and len(self.data.columns) < 10

    def identifiers(self) -> None:
        texts = [column for column in self.columns.values() if column.kind == "text" and not column.why]
        for column in texts:
            is_distinct = len(column.labels) >= 0.9 * self.data.n_samples
            if words.IDENTIFIER.fullmatch(column.name) or (is_distinct and column is texts[0]):
                self._give(column, "id", "it names the rows")
        first = self.data.columns[0].name
        counting, numbering = [], []
        for column in self._whole_features():
            if words.IDENTIFIER.fullmatch(column.name) and not words.GROUP.fullmatch(column.name):
                if not words.TARGET.fullmatch(column.name) and not words.DESIGN.fullmatch(column.name):
                    self._take_out([column], "id", "is named like an identifier")
            elif words.NUMBERING.fullmatch(column.name) and not _counts_up(self.data.values(column)):
                numbering.append(column)
            elif self.has_no_repeats[column.slot]:
                counting.append(column)
        if numbering:
            self._doubt(numbering, "annotation", "may be for numbering, to go by the name")
        is_usual = len(counting) > _MOST_CODED_COLUMNS
        for column in counting[:1] if is_usual else counting:
            values = self.data.values(column)
            is_first = column.name == first
            # The x of a lone x and y is a measurement, however evenly it rises.
            if len(values) < _FEWEST_RUNNING or len(self.features) == 2:
                if is_first and values[0] in (0, 1) and _counts_up(values) and len(values) > 2:
                    self._doubt([column], "id", "may be a running number")
            elif np.array_equal(values, values[0] + self.data.row_ids - self.data.row_ids[0]) or (
                is_first and _counts_up(np.sort(values))
            ):
                self._take_out([column], "id", "is a running number")
            elif _counts_up(np.sort(values)) or (is_first and np.all(values[1:] > values[:-1])):
                self._doubt([column], "id", "may be a running number")

    def calendar(self) -> None:
        whole = self._whole_features()
        years = [column for column in whole if words.YEAR.fullmatch(column.name) and self._lies_in(column, 1700, 2200)]
        years += [
            column for column in self.features if "dat" in column.name.lower() and words.DATE.fullmatch(column.name)
        ]
        years += [column for column in whole if column.name.lower() == "timestamp" or self._spells_days(column)]
        if years:
            parts = [
                column for column in whole if words.DATE_PART.fullmatch(column.name) and self._lies_in(column, 0, 366)
            ]
            self._take_out(years + parts, "annotation", "tell the date" if years[1:] + parts else "tells the date")

    def axis(self) -> None:
        """Evenly rising whole numbers are seen to as running numbers."""
        first = self.columns[self.data.columns[0].name]
        if first.role != "feature" or self.is_whole[first.slot] or len(self.features) < 3:
            return
        with np.errstate(over="ignore", invalid="ignore"):
            steps = np.diff(self.data.values(first))
            if len(steps) >= _FEWEST_RUNNING and steps[0] and np.allclose(steps, steps[0], rtol=0.02, atol=0):
                self._doubt([first], "annotation", "moves in even steps, like a time or a wavelength")

    def named_classes(self) -> None:
        possible = [
            column.name
            for column in self.columns.values()
            if column.kind != "number"
            or self.is_whole[column.slot]
            or len(self.columns) <= _NARROW
            or column.name.casefold() in words.TARGET_NAMES
        ]
        for pattern in (words.TARGET, words.GROUP, words.DESIGN):
            for column in [self.columns[name] for name in possible if pattern.fullmatch(name)]:
                role: Role = "annotation" if pattern is words.DESIGN or self.has_target else "target"
                if column.kind != "number" and not column.why and self._could_be_target(column):
                    self._give(column, role, "its name suggests classes" if role == "target" else "")
                elif column.role == "feature" and self._codes(column, _MOST_CLASSES):
                    self._take_out([column], role, f"holds class codes ({self._codes(column, _MOST_CLASSES)})", True)
                elif column.role == "feature" and pattern is words.GROUP and self._are_doses(column):
                    self._take_out([column], role, "is named like a class and has few values", True)
                elif column.role == "feature" and column.name.casefold() in words.TARGET_NAMES:
                    self._take_out([column], role, "is named like a target")

    def text_target(self) -> None:
        classes = [column for column in self.columns.values() if column.kind == "category" and not column.why]
        classes = [column for column in classes if self._could_be_target(column)]
        # Many small sets are rather the subjects that were measured several times.
        most = max(_FEWEST_SETS - 1, self.data.n_samples / _MOST_REPEATS)
        classes = [column for column in classes if len(column.labels) <= most] or classes
        remarks = (
            set() if self.is_old else {column.name for column in self.data.columns[-3:] if self._is_remark(column)}
        )
        classes = [column for column in classes if column.name not in remarks]
        if classes and not self.has_target:
            is_last = classes[-1].name == next(name for name in reversed(self.columns) if name not in remarks)
            self._give(classes[-1 if is_last else 0], "target", "it sorts the rows into a few classes")

    def codes_on_top(self) -> None:
        coded = [column for column in self.columns.values() if column.coded and not words.DESIGN.fullmatch(column.name)]
        if coded and not self.has_target:
            self._give(coded[0], "target", ON_TOP, True)

    def beside_spectrum(self) -> None:
        features = self.features
        is_other = (column for column in features if not words.WAVELENGTH.fullmatch(column.name))
        others = list(islice(is_other, len(features) // _FEWEST_WAVELENGTHS + 1))
        n_wavelengths = len(features) - len(others)
        if others and n_wavelengths >= _FEWEST_WAVELENGTHS * len(others):
            role: Role = "target" if len(others) == 1 and not self.has_target else "annotation"
            verb = "stand" if others[1:] else "stands"
            self._take_out(others, role, f"{verb} beside a spectrum of {n_wavelengths:,} points")

    def among_descriptions(self) -> None:
        """A wide table describes its samples first, in words and a few numbers, and the measurements follow."""
        described = [at for at, column in enumerate(self.data.columns[:_MOST_DESCRIPTIONS]) if column.kind != "number"]
        before = [self.columns[column.name] for column in self.data.columns[: max(described, default=0)]]
        before = [column for column in before if column.role == "feature"]
        if not self.has_target or not before or len(self.features) < _MEASURED_PER_DESCRIPTION * len(before):
            return
        codes = [column for column in before if self.is_whole[column.slot] and self.has_few_values[column.slot]]
        where = "among the descriptions of the samples"
        if codes:
            self._take_out(codes, "annotation", f"{'are codes' if codes[1:] else 'is a code'} {where}", True)
        doubted = {name for notice in self.notices if notice.fix for name, _ in notice.fix.roles}
        if amounts := [column for column in before if column not in codes and column.name not in doubted]:
            self._doubt(amounts, "annotation", f"{'stand' if amounts[1:] else 'stands'} {where}")

    def class_codes(self) -> None:
        features = self.features
        if not features:
            return
        few = [column for column in self._whole_features() if self.has_few_values[column.slot]]
        if len(few) > _MOST_CODED_COLUMNS or 2 * len(few) > len(features):
            # Among many such columns, only one at an edge stands out, by classes that are sorted or of one size.
            edges = [column for column in (features[0], features[-1]) if column in few[:1] + few[-1:]]
            few = [column for column in dict.fromkeys(edges) if self._is_in_blocks(column) or self._is_balanced(column)]
            is_alone = False
        else:
            is_alone = True
        coded = [column for column in few if self._codes(column, _MOST_CODES, repeats=3)]
        coded = [column for column in coded if self._is_in_blocks(column) or self._is_compact(column) or not few[1:]]
        if is_alone and len(coded) == 1 and not self.has_target and len(features) > 2:
            (column,) = coded
            is_at_edge = column in (features[0], features[-1])
            levels = _levels(self.data.values(column))
            is_numbered = levels.tolist() == [-1, 1] or (levels[0] in (0, 1) and _counts_up(levels))
            # In a table of counts, 0, 1 and 2 are those of something rare.
            is_count = levels.tolist() == [0, 1, 2] and len(self._whole_features()) == len(features)
            is_set_apart = is_at_edge and len(levels) <= 3 and (not is_count or self._is_balanced(column))
            if is_numbered and (self._is_in_blocks(column) or is_set_apart):
                self._take_out(coded, "target", f"looks like class codes ({self._codes(column, _MOST_CODES)})", True)
                return
        if coded:
            role: Role = "target" if len(coded) == 1 and not self.has_target else "annotation"
            self._doubt(coded, role, "may be class codes, with only a few whole numbers")

    def _whole_features(self) -> list[Column]:
        return [self.columns[name] for name in self._whole if self.columns[name].role == "feature"]

    def _adds_up(self, column: Column) -> bool:
        sums = np.nancumsum(self.data.numbers[:, : column.slot][:, ::-1], axis=1)[:, 1:]
        return bool(np.isclose(sums, self.data.values(column)[:, None]).all(axis=0).any())

    def _is_remark(self, column: Column) -> bool:
        is_sparse = 2 * np.count_nonzero(np.isnan(self.data.values(column))) > self.data.n_samples
        return bool(is_sparse or re.fullmatch(r"(?i)(remark|comment|note)s?", column.name))

    def _lies_in(self, column: Column, low: float, high: float) -> bool:
        values = self.data.values(column)
        return bool(low <= np.nanmin(values) and np.nanmax(values) <= high)

    def _spells_days(self, column: Column) -> bool:
        """Such as 20240317."""
        values = self.data.values(column)
        if not 19_000_000 < values[0] < 21_000_000 or not self._lies_in(column, 19_000_000, 21_000_000):
            return False
        months, days = np.divmod(_levels(values) % 10_000, 100)
        return bool(np.all((months >= 1) & (months <= 12) & (days >= 1) & (days <= 31)))

    def _could_be_target(self, column: Column) -> bool:
        return column.kind != "date" and 2 <= len(column.labels) <= min(_MOST_CLASSES, self.data.n_samples - 1)

    def _codes(self, column: Column, most: int, repeats: float = 1.5) -> str:
        """The column's few whole values, listed; empty if it is not of that kind."""
        values = self.data.values(column)
        levels = _levels(values)
        if not 2 <= len(levels) <= min(most, np.sum(~np.isnan(values)) / repeats) or np.any(levels != np.round(levels)):
            return ""
        return listed([f"{level:g}" for level in levels], 4)

    def _are_doses(self, column: Column) -> bool:
        return not self.is_old and 2 <= len(_levels(self.data.values(column))) <= min(
            _MOST_CODES, self.data.n_samples / 3
        )

    def _is_compact(self, column: Column) -> bool:
        levels = _levels(self.data.values(column))
        return len(levels) <= 4 or _counts_up(levels)

    def _is_balanced(self, column: Column) -> bool:
        values = self.data.values(column)
        levels, counts = np.unique(values[~np.isnan(values)], return_counts=True)
        return len(levels) > 2 and _counts_up(levels) and counts.min() >= max(0.9 * counts.max(), 5)

    def _is_in_blocks(self, column: Column) -> bool:
        values = self.data.values(column)
        values = values[~np.isnan(values)]
        is_long = len(values) >= _FEWEST_RUNNING
        return is_long and np.count_nonzero(values[1:] != values[:-1]) == len(_levels(values)) - 1

    def _give(self, column: Column, role: Role, why: str, coded: bool = False) -> None:
        self.columns[column.name] = replace(column, role=role, why=why, coded=coded)

    def _take_out(self, columns: list[Column], role: Role, reason: str, coded: bool = False) -> None:
        if len(columns) >= len(self.features):
            self._doubt(columns, role, reason)
            return
        for column in columns:
            self._give(column, role, f"it {reason}" if len(columns) == 1 else f"it and others {reason}", coded)
        names = _names(columns)
        became = {"target": "the target", "id": "an id"}.get(role, "an annotation")
        outcome = "they are annotations, not features" if names[1:] else f"it is {became}, not a feature"
        fix = Fix("Use as features" if names[1:] else "Use as a feature", roles=_roles(names, "feature"))
        text = f"{_quoted(names)} {reason}, so {outcome}. To change that, use the Data tab or --feature."
        self.notices.append(Notice("guessed-role", text, fix=fix))

    def _doubt(self, columns: list[Column], role: Role, reason: str) -> None:
        names = _names(columns)
        flag = "--target" if role == "target" else "--ignore"
        subject = "they are features" if names[1:] else "it is a feature"
        text = f"{_quoted(names)} {reason}, yet {subject}. To change that, use the Data tab or {flag}."
        fix = Fix("Make it the target" if role == "target" else "Leave out of the features", roles=_roles(names, role))
        self.notices.append(Notice("doubtful-feature", text, "warning", fix))


def _names(columns: Sequence[Column]) -> list[str]:
    return [column.name for column in columns]


def _quoted(names: Sequence[str]) -> str:
    return listed([f"“{name}”" for name in names])


def _roles(names: Sequence[str], role: Role) -> tuple[tuple[str, Role], ...]:
    return tuple((name, role) for name in names)


def _levels(values: Floats) -> Floats:
    return np.unique(values[~np.isnan(values)])


def _are_tags(values: Floats) -> bool:
    """All different and equally long. Those in order are seen to as running numbers."""
    is_scattered = len(_levels(values)) == len(values) >= _FEWEST_RUNNING and np.ptp(values) >= len(values)
    is_even = is_scattered and values.min() >= 100 and len(f"{values.min():.0f}") == len(f"{values.max():.0f}")
    return bool(is_even and not is_monotonic(values))


def _counts_up(values: Floats) -> bool:
    return bool(np.all(values[1:] == values[:-1] + 1))
