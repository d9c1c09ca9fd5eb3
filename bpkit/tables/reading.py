"""``read_table``: read every cell as text, settle the layout, then type each column."""

import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from bpkit._support import inputs
from bpkit.tables import files, layout, row_numbers, totals
from bpkit.tables.columns import Column

Name = str | int
Names = Name | Iterable[Name]
_NO_LABEL = {"NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "—", "--"}


def read_table(
    path: str | Path,
    target: Names | None = -1,
    *,
    drop: Names = (),
    text: Names = (),
    sheet: str | None = None,
    header: layout.Header = None,
    decimal: str | None = None,
    thousands: str | None = None,
    missing: Any = (),
    encoding: str | None = None,
) -> Any:
    """Read a text table or an Excel workbook into a DataFrame X and its targets y.

    Parameters
    ----------
    path : str or Path
        The file. If it is broken or ambiguous, a ValueError names the line and the fix.
    target : str, int, a list of them, or None
        The column to predict, by name or by position: 0 is the first and -1 the last. y is a
        Series, or for a list a DataFrame. With None, X alone is returned.
    drop, text : str, int or a list of them
        Columns to leave out, and columns of categories to keep exactly as they are written.
    sheet : str, optional
        The sheet's name, if several hold tables.
    header : bool, int or a list of int, optional
        Whether the table starts with names, or their line or lines (from 1).
    decimal, thousands : {".", ","}, optional
        The decimal mark, or the mark between thousands. Either one settles the other.
    missing : a value, a list of them, or a dict of those by column
        More ways in which the file marks a missing cell, such as -200 or "unknown".
    encoding : str, optional
        The encoding of a text file, such as "big5".
    """
    rows, sep = files.read(Path(path).expanduser(), sheet, encoding)
    if sep == "," and target is None:  # with a target, there must be two columns
        rows = layout.as_one_column(rows, header, "," in (decimal, thousands))
    lines, written = layout.arrange(rows, header)
    names = list(written)
    goals = [] if target is None else _find(target, names)
    dropped, as_text = _find(drop, names), _find(text, names)
    if isinstance(missing, Mapping):
        gaps = {_find(name, names)[0]: _listed(codes) for name, codes in missing.items()}
    else:
        gaps = dict.fromkeys(names, _listed(missing))
    columns = {name: Column(name, written[name], lines, gaps.get(name, [])) for name in names}

    amounts = [c for c in columns.values() if c.is_numeric and c.name not in as_text]
    used = [column for column in amounts if column.name not in dropped]
    marks = _decimal_marks(used, sep, _given_mark(decimal, thousands))
    numbers = np.array([c.numbers(marks.get(c.name, c.marks)[0]) for c in amounts]).T
    if (row := totals.find(list(columns.values()), numbers)) is not None:
        raise ValueError(f"Line {lines[row]} looks like a total or a mean of others. Delete it.")

    table = {}
    for name, column in columns.items():
        if name in dropped:
            continue
        if name in as_text:
            table[name] = column.text().astype("category")
        elif name in goals and not column.is_numeric:
            table[name] = _labels(column)
        else:
            table[name] = column.typed(marks.get(name, "."))
        table[name].name = name
    X, y = _inputs_and_targets(table, goals, lines, names[0])
    for column in used:
        if (column.name in X or column.name in y) and (doubt := column.doubt()):
            warnings.warn(doubt, stacklevel=2)
    if units := {column.name: column.unit for column in used if column.unit not in ("", "%")}:
        X.attrs["units"] = units  # so that an estimator can tell if another file has others
    if target is None:
        return X
    return X, y[goals[0]] if _listed(target) == [target] else y


def _given_mark(decimal: str | None, thousands: str | None) -> str | None:
    if decimal is not None:
        inputs.choice("decimal", decimal, ".", ",")
    if thousands in (None, " ", "'"):  # these are never in doubt
        return decimal
    if inputs.choice("thousands", thousands, ".", ",") == decimal:
        raise ValueError("decimal and thousands must be different marks.")
    return "." if thousands == "," else ","


def _decimal_marks(columns: list[Column], sep: str, given: str | None) -> dict[Name, str]:
    """Each column's decimal mark, or both if nothing in the file says which 1,234 means."""
    sure = {column.marks for column in columns if len(column.marks) == 1}
    marks = {}
    for column in columns:
        votes = {column.marks} if len(column.marks) == 1 else set(sure)
        if sep == "," and len(column.marks) > 1 and "," not in "".join(column.cells):
            votes.add(".")  # where commas separate cells, a point is a decimal point
        marks[column.name] = given or (votes.pop() if len(votes) == 1 else ".,")
    return marks


def _labels(column: Column) -> pd.Series:
    """NA is a missing label, except beside others like it, such as EU and AS."""
    others = set(column.cells[~column.blank]) - _NO_LABEL
    if "NA" in column.cells and all(map(str.isupper, others)) and 2 in map(len, others):
        message = f"Took NA for a class of {column.name!r}. If it marks a gap, pass missing='NA'."
        warnings.warn(message, stacklevel=3)
        return column.text()
    return column.text(_NO_LABEL)


def _inputs_and_targets(
    table: dict[Name, pd.Series], goals: list[Name], lines: list[int], first: Name
) -> tuple[pd.DataFrame, pd.DataFrame]:
    ids = [
        name
        for name, column in table.items()
        if column.dtype != "category" and row_numbers.is_row_number(column, name == first)
    ]
    empty = [name for name, column in table.items() if not column.count()]
    # A file to predict on keeps its empty columns: the model may expect them.
    kept = [name for name in table if name not in goals and not (goals and name in empty)]
    if ids == [0] == kept:  # the x of a curve
        ids = []
    kept = [name for name in kept if name not in ids]
    if not kept or any(goal not in table or goal in ids + empty for goal in goals):
        raise ValueError(
            f"The target, {goals}, and one more column must hold values, and be neither dropped "
            f"nor row numbers. The columns are {list(table)}. Check target=, drop= and the "
            "separator. For a file with no targets, pass target=None."
        )
    notes = [
        f"Column {name!r} has no values{', and is left out' if goals else ''}. If it holds "
        "formulas, open the workbook and save it, so that they are calculated."
        for name in empty
    ]
    notes += [
        f"Column {name!r} counts the rows. If it is a row number, pass drop={name!r}."
        for name in kept
        if len(kept) > 1 and row_numbers.counts(table[name])
    ]
    known = np.ones(len(lines), bool)
    for goal in goals:
        if (absent := known & table[goal].isna().to_numpy()).any():
            line = lines[absent.argmax()]
            notes.append(f"Left out {absent.sum()} row(s) with no {goal!r}, from line {line}.")
            known &= ~absent
    for note in notes:
        warnings.warn(note, stacklevel=3)

    def frame(names: list[Name]) -> pd.DataFrame:
        return pd.DataFrame({name: _whole(table[name].array[known]) for name in names})

    index = pd.Index(frame(ids[-1:])[ids[-1]]) if ids else pd.RangeIndex(known.sum())
    return frame(kept).set_axis(index), frame(goals).reindex(range(len(index))).set_axis(index)


def _whole(column: Any) -> Any:
    """Whole numbers as integers."""
    if column.dtype.kind != "f":
        return column
    values = column.to_numpy()
    return values.astype(np.int64) if ((values % 1 == 0) & (abs(values) < 2**53)).all() else values


def _find(wanted: Names, names: list[Name]) -> list[Name]:
    """The names of columns given by name or by position."""
    found = []
    for one in _listed(wanted):
        if isinstance(one, int | np.integer) and -len(names) <= one < len(names):
            found.append(names[one])
        elif str(one) in names:
            found.append(str(one))
        else:
            shown = names if len(names) <= 30 else [*names[:20], "...", *names[-5:]]
            raise ValueError(f"No column {one!r} in {shown}. If those are wrong, pass header=.")
    return found


def _listed(values: Any) -> list[Any]:
    return (
        list(values) if isinstance(values, Iterable) and not isinstance(values, str) else [values]
    )
