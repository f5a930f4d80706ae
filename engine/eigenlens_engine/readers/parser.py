"""Rectangles of text, parsed into numbers and words, with the decimal mark settled column by column."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from eigenlens_engine.arrays import Bools, Floats, Ints
from eigenlens_engine.readers.reading import Reading, option_fix, quoted
from eigenlens_engine.readers.rows import Rows
from eigenlens_engine.readers.spellings import Cell, factorized, plain_numbers, read_numbers, sort_words

_SAMPLED_CELLS = 100_000


@dataclass(frozen=True, eq=False)
class Words:
    """The cells whose spelling matters: labels, marks and percentages. In a table of numbers they are few."""

    rows: Ints
    columns: Ints
    codes: Ints  # positions in `texts`
    texts: pl.Series

    def where(self, keep: Bools) -> "Words":
        return Words(self.rows[keep], self.columns[keep], self.codes[keep], self.texts)


class Parser:
    """Made from a table's first rows, and then good for any run of its rows."""

    def __init__(self, first_rows: Rows, width: int, reading: Reading, spelled: Bools) -> None:
        """`spelled` marks the columns known to hold labels, where “007” must not become 7."""
        self._width = width
        self._reading = reading
        self._has_warned = False
        self.has_percent = np.zeros(width, dtype=bool)
        sample = first_rows.part(0, max(_SAMPLED_CELLS // width, 4))
        self._settle_decimal_marks(sample)
        odd = np.flatnonzero(np.isnan(plain_numbers(sample.cells)) & sample.is_filled)
        codes, texts = factorized(sample.cells.gather(odd))
        is_word = (sort_words(texts) == Cell.WORD) & np.isnan(read_numbers(texts).values(False))
        n_words = np.bincount(odd[is_word[codes]] % width, minlength=width)
        self._spelled = spelled | (n_words > 0.05 * len(sample))

    def parse(self, rows: Rows) -> tuple[Floats, Words]:
        values = self._plain_values(rows)
        is_odd = np.isnan(values)
        is_odd[:, self._spelled] = True
        if marks := self._reading.options.missing_marks:
            is_marked = rows.cells.is_in(list(marks)).to_numpy().reshape(values.shape)
            is_marked = is_marked | np.isin(values, plain_numbers(pl.Series(marks)))
            is_odd |= is_marked
        positions = np.flatnonzero(is_odd.ravel() & rows.is_filled)
        codes, texts = factorized(rows.cells.gather(positions))
        at_rows, at_columns = (part.astype(np.int32) for part in np.divmod(positions, self._width))
        found = values[at_rows, at_columns]
        if (unread := np.flatnonzero(np.isnan(found))).size:
            found[unread] = self._unusual_values(texts, codes[unread], at_columns[unread])
        if marks:
            found[is_marked[at_rows, at_columns]] = np.nan
        values[at_rows, at_columns] = found
        words = Words(at_rows, at_columns, codes, texts).where(np.isnan(found) | self._spelled[at_columns])
        used, codes = np.unique(words.codes, return_inverse=True)
        # Joining makes a copy, which lets go of the text of the whole piece that the cells were cut from.
        return values, Words(words.rows, words.columns, codes.astype(np.int32), texts.gather(used) + "")

    def _plain_values(self, rows: Rows) -> Floats:
        shape = (len(rows), self._width)
        if not self._is_comma.any():
            return plain_numbers(rows.cells).reshape(shape)
        swapped = rows.cells.str.replace(".", "?", literal=True).str.replace(",", ".", literal=True)
        values = plain_numbers(swapped).reshape(shape)
        is_point = ~self._is_comma if rows.is_typed is None else ~self._is_comma | rows.is_typed.reshape(shape)
        return np.where(is_point, plain_numbers(rows.cells).reshape(shape), values) if is_point.any() else values

    def _unusual_values(self, texts: pl.Series, codes: Ints, columns: Ints) -> Floats:
        numbers = read_numbers(texts).take(codes)
        is_comma = self._is_comma[columns]
        values = numbers.values(is_comma)
        self.has_percent[columns[texts.str.ends_with("%").to_numpy()[codes] & ~np.isnan(values)]] = True
        is_unsure = numbers.is_ambiguous & ~self._is_settled[columns]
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

    def _settle_decimal_marks(self, sample: Rows) -> None:
        """A column goes by its own numbers where they tell, and else by the rest of the table."""
        chosen = self._reading.options.decimal
        is_semicolon = self._reading.found.separator == ";"
        self._is_comma = np.full(self._width, chosen == ",")
        self._is_settled = np.full(self._width, chosen is not None)
        if chosen is None and (is_semicolon or sample.cells.str.contains(r",|\..*\.").any()):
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
            if is_blind and is_semicolon and len(unsure):
                at = int(unsure[has_comma.argmax()])
                self._warn_of_ambiguity(texts[at], numbers.values(bool(usual))[at], bool(usual))
        self._reading.settle(decimal="," if 2 * self._is_comma.sum() > self._width else ".")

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
