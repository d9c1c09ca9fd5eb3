"""The type of a column: numbers or text. Each distinct cell is looked at once."""

import re
from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bpkit._support.inputs import Array
from bpkit.tables import numerals

_BLANK = {"", "?", "？"}
_PLAIN = re.compile(r"[-+.0-9eE\n]*")
_FRACTION = re.compile(r"(?m)^(?![-+]?[1-9]\d{0,2}\.\d{3}$).*\.")  # not 1.234, which may mean 1234
_WORD = re.compile(r"\D+|#.*")  # no number is hidden in it: unknown, #DIV/0!


class Column:
    """A column as it was written, and what it would be as numbers.

    ``cells`` are its distinct cells (or all, if they are plain numbers that seldom repeat),
    ``codes`` (m,) gives each row's place among them, and ``marks`` holds each decimal mark under
    which all its numbers are valid.
    """

    def __init__(
        self, name: str | int, written: NDArray[np.object_], lines: list[int], missing: list[Any]
    ) -> None:
        self.name, self.lines = name, lines
        self._missing = [float(code) for code in missing if re.fullmatch(r"-?\d+\.?\d*", str(code))]
        self._numerals: dict[int, numerals.Numeral] = {}
        self._strays: list[int] = []  # the cells that are neither numbers nor gaps
        self.codes, self.cells = np.arange(len(written)), written
        self.blank = np.zeros(len(written), bool)
        self._plain = None
        if len(set(written[:1000])) == 1000 and not missing:  # few repeats, so little to save
            self._joined = "\n".join(written.tolist())
            self._plain = self._as_plain_numbers()
        if self._plain is None:
            self.codes, self.cells = pd.factorize(written)
            self.blank = self._among(_BLANK | set(map(str, missing)))
            self._joined = "\n".join(self.cells[~self.blank])
            self._plain = self._as_plain_numbers()
        if self._plain is not None:
            self.marks = "." if "." in self._joined and _FRACTION.search(self._joined) else ".,"
            self.unit, self.is_numeric = "", bool(self._joined)
        else:
            self._parse()
        self.is_code = numerals.are_codes(self._joined)

    def _among(self, cells: Collection[str]) -> NDArray[np.bool_]:
        return np.fromiter(map(cells.__contains__, self.cells), bool, len(self.cells))

    def _as_plain_numbers(self) -> Array | None:
        """The quick way, which suits most columns of numbers."""
        if _PLAIN.fullmatch(self._joined):
            with suppress(ValueError):
                values = np.full(len(self.cells), np.nan)
                values[~self.blank] = self.cells[~self.blank] if self.blank.any() else self.cells
                return None if np.isinf(values).any() else values
        return None

    def _parse(self) -> None:
        for k in np.flatnonzero(~self.blank).tolist():
            found = numerals.parse(self.cells[k])
            if found and abs(found.value(found.marks[0])) < np.inf:
                self._numerals[k] = found
            elif not numerals.is_gap(self.cells[k]):
                self._strays.append(k)
        rows, found_all = np.bincount(self.codes), self._numerals.values()
        numbers, words = rows[list(self._numerals)].sum(), rows[self._strays].sum()
        self.is_numeric = numbers >= max(1, words) or len(found_all) > len(self._strays)
        votes = Counter(mark for found in found_all for mark in found.marks)
        self.marks = "".join(mark for mark in ".," if votes[mark] == max(votes.values(), default=0))
        units = Counter(found.unit for found in found_all if found.digits != "0")
        self.unit = max(units, key=units.__getitem__, default="")
        if len(units) > 1 and re.fullmatch(r"(\d+[^\W\d_]+\n)+", self._joined + "\n"):
            self.is_numeric = 2 * len(self.cells) > len(self.codes)  # 1A and 2B, if they recur
        self.is_numeric &= not numerals.name_classes(units)

    def numbers(self, decimal: str) -> Array:
        """Each row's number, (m,), and NaN where it has none."""
        if self._plain is not None and (decimal == "." or "." not in self._joined):
            values = self._plain
        else:
            if not self._numerals and self._plain is not None:
                self._parse()
            values = np.full(len(self.cells), np.nan)
            for k, found in self._numerals.items():
                if decimal in found.marks:
                    values[k] = found.value(decimal)
        return np.where(np.isin(values, self._missing), np.nan, values)[self.codes]

    def text(self, gaps: Collection[str] = ()) -> pd.Series:
        """The column as it was written, with NaN for a blank cell and for any of ``gaps``."""
        return pd.Series(np.where(self.blank | self._among(gaps), np.nan, self.cells)[self.codes])

    def typed(self, decimal: str) -> pd.Series:
        """The column as numbers or as text. ``decimal`` holds the marks that the file may use."""
        if self.is_code:
            self._check_padding()
        if self.is_code or not self.is_numeric:
            return self.text()
        values = self.numbers(decimal[0])
        for k in self._strays:
            raise self._stray(k)
        for k, found in self._numerals.items():
            if decimal[0] not in found.marks:
                raise self._error(k, f"does not fit the decimal mark {decimal[0]!r}. Correct it.")
            if found.unit != self.unit and found.digits != "0":
                raise self._stray(k)
        if len(decimal) > 1 and (either := abs(values - self.numbers(",")) > 0).any():
            k = self.codes[either.argmax()]
            mark = "," if "," in self.cells[k] else "."
            small, large = sorted((self.numbers(one)[either.argmax()] for one in decimal), key=abs)
            raise self._error(
                k,
                f"can be read in two ways. If it means {large:g}, pass thousands={mark!r}. "
                f"Only if it means {small:g}, pass decimal={mark!r}.",
            )
        return pd.Series(values)

    def doubt(self) -> str:
        """A warning if numbers may be codes, or codes numbers, and otherwise nothing.

        If 3.1 and 3.10 both recur, as categories do, that is an error.
        """
        cells = set(self.cells) if len(self.cells) <= 50 else set()
        if self.is_code and self.is_numeric and not cells:
            return (
                f"Kept {self.name!r} as text, since it holds codes such as 007. If they are "
                "amounts, convert the column with .astype(float)."
            )
        for cell in sorted(cells) if self.is_numeric else ():
            if "." in cell and cell + "0" in cells:
                rows = np.bincount(self.codes)[self._among({cell, cell + "0"})]
                if len(cells) <= 10 and rows.min() > 1:
                    raise self._error(
                        list(self.cells).index(cell + "0"),
                        f"is also written {cell!r}. If they are different codes, pass "
                        f"text={self.name!r}. If not, write them alike.",
                    )
                return (
                    f"Read {cell} and {cell}0 in {self.name!r} as the same number. If they are "
                    f"different codes, pass text={self.name!r}."
                )
        return ""

    def _check_padding(self) -> None:
        """01 beside 12 is a code. 01 beside 2 could be a slip."""
        shortest = min(re.findall(r"(?m)^\d+$", self._joined), key=len)
        for code in numerals.CODE.findall(self._joined):
            if self.is_numeric and len(shortest) < len(code) < 16:
                advice = f"If these are codes, pass text={self.name!r}. If not, delete the zero."
                raise self._error(list(self.cells).index(code), f"starts with a zero. {advice}")

    def _stray(self, k: int) -> ValueError:
        """The error for a cell that is unlike the others. It offers only what could be right."""
        cell, found = self.cells[k], self._numerals.get(k)
        is_word = bool(_WORD.fullmatch(cell))
        advice = (
            "has another unit than the rest. Correct it." if found else "is not one. Correct it."
        )
        if is_word:
            words = list(filter(_WORD.fullmatch, self.cells[self._strays]))
            advice += f" If it marks a gap, pass missing={ {self.name: words[:5]} }."
        whole = not self.unit and not re.search(r"\d[.,]\d", self._joined)
        repeats = 2 * len(self.cells) <= len(self.codes)
        few = whole and len(self.cells) <= 10 and (repeats or cell.isalnum() or not found)
        if few or re.fullmatch(r"[A-Z]+\d+(\.\d+)?|\d+[A-Z]", cell):
            advice += f" If the column holds codes, not amounts, pass text={self.name!r}."
        return self._error(k, f"{advice} To do without the column, pass drop={self.name!r}.")

    def _error(self, k: int, fault: str) -> ValueError:
        line, cell = self.lines[(self.codes == k).argmax()], self.cells[k][:60]
        return ValueError(f"Line {line}: column {self.name!r} holds numbers, but {cell!r} {fault}")
