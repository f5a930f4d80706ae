"""Rectangles of text, parsed into numbers and words, with the decimal mark settled column by column."""

import re
from dataclasses import replace

import numpy as np
import polars as pl

from eigenlens_engine.core.arrays import Bools, Floats, Ints
from eigenlens_engine.formats.parsing.cells import Words
from eigenlens_engine.formats.parsing.regular import Regular, read_regular
from eigenlens_engine.formats.parsing.rows import Lines, Rows
from eigenlens_engine.formats.parsing.spellings import (
    CODE,
    Cell,
    Numbers,
    factorized,
    plain_numbers,
    read_numbers,
    sort_words,
    strings,
)
from eigenlens_engine.formats.reading import Reading, option_fix, quoted
from eigenlens_engine.settings.reading import ALIGNED, ReadOptions, ResolvedReading

_MARK = re.compile(r"^[A-Za-z<?#/. ]*[A-DF-Za-df-z?][A-Za-z/.]*$")  # it cannot be part of a number
_SAMPLED_CELLS = 100_000
_MOST_CODE_COLUMNS = 10  # more, and padding is simply how this table writes its numbers


class Parser:
    """Made from a table's first rows, and then good for any run of its rows."""

    def __init__(self, first_rows: Rows, names: list[str], reading: Reading, spelled: Bools) -> None:
        """`spelled` marks the columns known to hold labels, where “007” must not become 7."""
        self._width = width = len(names)
        self._reading = reading
        self._has_warned = False
        self._mark = ""  # the usual word among numbers, such as NA
        self.has_percent = np.zeros(width, dtype=bool)
        sample = first_rows.part(0, max(_SAMPLED_CELLS // width, 4))
        self._settle_decimal_marks(sample, names)
        odd = np.flatnonzero(np.isnan(plain_numbers(sample.cells)) & sample.is_filled)
        codes, texts = factorized(sample.cells.gather(odd))
        is_word = (sort_words(texts) == Cell.WORD) & np.isnan(read_numbers(texts).values(False))
        n_words = np.bincount(odd[is_word[codes]] % width, minlength=width)
        self._spelled = spelled | (n_words > 0.05 * len(sample))
        is_code = first_rows.cells.str.contains(CODE).to_numpy().reshape(-1, width).any(axis=0)
        self._spelled[np.flatnonzero(is_code)[:_MOST_CODE_COLUMNS]] = True
        self._is_unusual = self._spelled.copy()

    def parse(self, rows: Rows) -> tuple[Floats, Words]:
        return self._parse_columns(rows, np.arange(self._width, dtype=np.int32))

    def read_regular(self, lines: Lines) -> Regular | None:
        """The fast way, for columns that have held only plain numbers so far. It may run on another thread."""
        if self._reading.options.missing_marks:
            return None
        return read_regular(lines, self._is_unusual.copy(), self._is_comma, self._mark)

    def finish(self, regular: Regular) -> tuple[Floats, Words]:
        values, cells, columns = regular.values, regular.unread, regular.unread_columns
        n_rows = len(values)
        if self._spelled[columns].all() and not regular.has_unread_numbers:
            # Labels need no parsing, and are matched up once, for the whole table.
            is_filled = (cells != "").to_numpy()
            at_columns, at_rows = np.divmod(np.flatnonzero(is_filled).astype(np.int32), n_rows)
            codes = np.arange(len(at_rows), dtype=np.int32)
            return values, Words(at_rows, columns[at_columns], codes, cells.filter(is_filled))
        by_row = cells.gather(np.arange(len(cells)).reshape(len(columns), n_rows).T.ravel())
        values[:, columns], words = self._parse_columns(Rows(by_row, np.full(n_rows, len(columns)), 0), columns)
        return values, words

    def _parse_columns(self, rows: Rows, columns: Ints) -> tuple[Floats, Words]:
        values = self._plain_values(rows, self._is_comma[columns])
        is_odd = np.isnan(values)
        is_odd[:, self._spelled[columns]] = True
        if marks := self._reading.options.missing_marks:
            is_marked = rows.cells.is_in(list(marks)).to_numpy().reshape(values.shape)
            is_marked = is_marked | np.isin(values, plain_numbers(strings(marks)))
            is_odd |= is_marked
        positions = np.flatnonzero(is_odd.ravel() & rows.is_filled)
        codes, texts = factorized(rows.cells.gather(positions))
        at_rows, at_columns = (positions // len(columns)).astype(np.int32), columns[positions % len(columns)]
        found = values.take(positions)
        if (unread := np.flatnonzero(np.isnan(found))).size:
            found[unread] = self._unusual_values(texts, codes[unread], at_columns[unread])
        if marks:
            found[is_marked.take(positions)] = np.nan
        values.put(positions, found)
        is_mark = np.isnan(found) & ~self._spelled[at_columns]
        if not self._mark and is_mark.any():
            self._mark = "".join(_MARK.findall(texts[int(np.bincount(codes[is_mark]).argmax())]))
        # The fast way can tell a mark from an empty cell only if the numbers have one of the two.
        has_blanks = not rows.is_filled.reshape(values.shape)[:, ~self._spelled[columns]].all()
        self._is_unusual[at_columns[has_blanks | (texts != self._mark).to_numpy()[codes]]] = True
        words = Words(at_rows, at_columns, codes, texts).where(np.isnan(found) | self._spelled[at_columns]).compact()
        # Joining makes a copy, which lets go of the text of the whole piece that the cells were cut from.
        return values, replace(words, texts=words.texts + "")

    def _plain_values(self, rows: Rows, is_comma: Bools) -> Floats:
        shape = (len(rows), len(is_comma))
        if not is_comma.any():
            return plain_numbers(rows.cells).reshape(shape)
        swapped = rows.cells.str.replace(".", "?", literal=True).str.replace(",", ".", literal=True)
        values = plain_numbers(swapped).reshape(shape)
        is_point = ~is_comma if rows.is_typed is None else ~is_comma | rows.is_typed.reshape(shape)
        return np.where(is_point, plain_numbers(rows.cells).reshape(shape), values) if is_point.any() else values

    def _unusual_values(self, texts: pl.Series, codes: Ints, columns: Ints) -> Floats:
        numbers = read_numbers(texts).take(codes)
        is_comma = self._is_comma[columns]
        values = numbers.values(is_comma)
        if np.isnan(values).all():
            return values
        self.has_percent[columns[texts.str.ends_with("%").to_numpy()[codes] & ~np.isnan(values)]] = True
        is_spaced = texts.str.contains(r"\d \d").to_numpy()[codes] & ~np.isnan(values)
        if self._reading.found.separator == ALIGNED and is_spaced.any():
            text = f"{quoted(texts[int(codes[is_spaced.argmax()])])} was read as one number, but may be two columns."
            self._reading.warn("joined-columns", f"{text} If it is, save the table with tabs or commas.")
        # A point that is read as the decimal mark needs no word.
        is_unsure = numbers.is_ambiguous & ~self._is_settled[columns]
        is_unsure &= is_comma | texts.str.contains(",", literal=True).to_numpy()[codes]
        is_foreign = np.where(is_comma, numbers.needs_point, numbers.needs_comma) & ~self._spelled[columns]
        if is_unsure.any():
            at = int(is_unsure.argmax())
            self._warn_of_ambiguity(texts[int(codes[at])], values[at], bool(is_comma[at]))
        elif is_foreign.any() and not self._has_warned:
            at = int(is_foreign.argmax())
            self._has_warned = True
            self._reading.warn(
                "mixed-decimal-marks",
                f"The table has both decimal points and decimal commas: {quoted(texts[int(codes[at])])} was read as "
                f"{values[at]:.15g}. Check it, and set --decimal if need be.",
            )
        return values

    def _settle_decimal_marks(self, sample: Rows, names: list[str]) -> None:
        """A column goes by its own numbers where they tell, and else by the first table or the rest of this one."""
        chosen = self._reading.options.decimal
        is_semicolon = self._reading.found.separator == ";"
        self._is_comma = np.full(self._width, chosen == ",")
        self._is_settled = np.full(self._width, chosen is not None)
        first = self._reading.like.found if self._reading.like else ReadOptions()
        is_alike = first.decimal is not None and first.separator == self._reading.found.separator
        may_be_comma = is_semicolon or (first.decimal == "," and (is_alike or self._reading.found.separator != ","))
        if chosen is None and (may_be_comma or sample.cells.str.contains(r",|\..*\.").any()):
            is_text = sample.is_filled if sample.is_typed is None else sample.is_filled & ~sample.is_typed
            positions = np.flatnonzero(is_text)
            texts = sample.cells.gather(positions)
            numbers, columns = read_numbers(texts), positions % self._width
            for_comma = np.bincount(columns[numbers.needs_comma], minlength=self._width)
            for_point = np.bincount(columns[numbers.needs_point], minlength=self._width)
            unsure = np.flatnonzero(numbers.is_ambiguous)
            has_comma = texts.gather(unsure).str.contains(",", literal=True).to_numpy()
            is_blind = not for_comma.any() and not for_point.any()
            # Semicolons are what a spreadsheet writes where the comma is the decimal mark.
            usual = is_semicolon and has_comma.any() if is_blind else for_comma.sum() > for_point.sum()
            self._is_settled = for_comma != for_point
            self._is_comma = np.where(self._is_settled, for_comma > for_point, usual)
            if is_alike and (is_blind or usual == (first.decimal == ",")):
                self._follow_first_table(names, texts.gather(unsure), numbers.take(unsure), columns[unsure])
            elif is_blind and may_be_comma and len(unsure):
                at = int(unsure[has_comma.argmax()])
                self._warn_of_ambiguity(texts[at], numbers.values(bool(usual))[at], bool(usual))
        is_usual = 2 * self._is_comma.sum() > self._width
        self._reading.settle(decimal="," if is_usual else ".")
        odd = np.flatnonzero(self._is_comma != is_usual).tolist()
        self._reading.decimals = {names[at]: "." if is_usual else "," for at in odd}

    def _follow_first_table(self, names: list[str], texts: pl.Series, numbers: Numbers, columns: Ints) -> None:
        """Where a column's own numbers do not tell. The texts are those that can be read in two ways."""
        first = self._reading.like or ResolvedReading()
        marks = {column.name: column.decimal for column in first.columns}
        is_comma = np.array([(marks.get(name) or first.found.decimal) == "," for name in names])
        self._is_comma = np.where(self._is_settled, self._is_comma, is_comma)
        is_telling = is_comma[columns] | texts.str.contains(",", literal=True).to_numpy()
        for at in np.flatnonzero(is_telling & ~self._is_settled[columns])[:1].tolist():
            value = numbers.values(is_comma[columns])[at]
            text = f"{quoted(texts[at])} was read as {value:.15g}, by the decimal mark of the first table."
            self._reading.note("decimal-as-first", text)
        self._is_settled[:] = True

    def _warn_of_ambiguity(self, text: str, value: float, is_comma: bool) -> None:
        if self._has_warned:
            return
        self._has_warned = True
        other, name = (".", "point") if is_comma else (",", "comma")
        self._reading.warn(
            "ambiguous-numbers",
            f"Numbers such as {quoted(text)} can be read in two ways; this one was read as {value:.15g}. "
            f"If the decimal mark is a {name}, use --decimal {name}.",
            option_fix(f"Use a decimal {name}", decimal=other),
        )
