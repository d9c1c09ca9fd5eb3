"""Which rows are a title, which hold the names, and which are data."""

import warnings
from collections.abc import Sequence
from itertools import islice, zip_longest
from statistics import mode

import numpy as np
from numpy.typing import NDArray

from bpkit.tables import numerals
from bpkit.tables.files import Row, Rows

Header = bool | int | Sequence[int] | None
_SAMPLE = 100  # the first rows settle the layout


def arrange(rows: Rows, header: Header) -> tuple[list[int], dict[str | int, NDArray[np.object_]]]:
    """The line of each row of data, and each column's cells under its name."""
    head = dict(islice(rows.items(), _SAMPLE))
    heads = _find_names(head, header) if header is None or type(header) is bool else _given(header)
    if not set(heads) <= set(rows):
        raise ValueError(f"header={header} names no filled line. Lines are counted from 1.")
    start = max(heads) + 1 if heads else min(_wide(head), default=0)
    body = {line: row for line, row in rows.items() if line >= start}
    if not body:
        raise ValueError("Found no table. Separate cells by commas, tabs, semicolons or spaces.")
    if heads:
        names = _join([rows[line] for line in heads])
        for line in heads:
            _remove_repeats(rows[line], body)
    else:
        if start > min(rows):
            warnings.warn(f"Took what is above line {start} for a title.", stacklevel=3)
        sample = list(_wide(head).values())
        names = [""] * min(mode(map(len, reversed(sample))), max(map(_reach, sample)))
    grid = _grid(body, len(names))
    kept = [i for i, name in enumerate(names) if name or any(grid[:, i])]
    columns = {}
    for position, i in enumerate(kept):
        name = names[i] or (f"Unnamed: {position}" if heads else position)
        if name in columns:
            raise ValueError(f"The header names {name!r} twice. Rename one of the two.")
        columns[name] = grid[:, i]
    return list(body), columns


def as_one_column(rows: Rows, header: Header, in_numbers: bool) -> Rows:
    """Undo a cut at the commas, if each line is one number such as 1,5 and the user says so."""
    first, *rest = rows.values() or [()]
    is_name = len(first) == 1 and not numerals.parse(first[0])
    lines = map(",".join, rest if is_name else rows.values())
    if not all(numerals.parse(line) or numerals.is_gap(line) for line in lines):
        return rows
    if in_numbers:
        return {line: (",".join(row),) for line, row in rows.items()}
    cut = next((line for line, row in rows.items() if len(row) > 1), None)
    if cut and is_name and header is not False:
        raise ValueError(
            f"Line {cut}: {','.join(rows[cut])!r} could be one number or two. If it is one, pass "
            "decimal=',' or thousands=','. If they are two below a title, pass header=False."
        )
    return rows


def _given(header: int | Sequence[int]) -> list[int]:
    return sorted(np.ravel(header).tolist())


def _find_names(head: Rows, header: bool | None) -> list[int]:
    """The lines that hold the names: none, one or two."""
    wide = _wide(head)
    if header is False or not wide:
        return []
    reach, length = (mode(map(size, reversed(wide.values()))) for size in (_reach, len))
    full = [n for n, row in wide.items() if reach <= _reach(row) <= length and row[0][-1:] != ":"]
    top = min(full or wide)  # what is above it is a title
    if header and len(wide[min(wide)]) < length and min(wide) == top - 1:
        top -= 1  # names that lack a cell
    below = {line: row for line, row in head.items() if line > top}
    if below and _is_second_header(top, head[top], below):
        return [top, min(below)]
    if not header and not _is_header(top, head[top], below):
        return []
    return [top - 1, top] if top - 1 in head and not _distinct(head[top]) else [top]


def _votes(first: Row, below: list[Row]) -> dict[str, list[int]]:
    """The columns, sorted by how their first cell stands to the cells below it."""
    votes: dict[str, list[int]] = {"word": [], "number": [], "seen": [], "new": [], "other": []}
    for i, (top, *rest) in enumerate(zip_longest(first, *below, fillvalue="")):
        if numerals.is_gap(top):
            continue
        if _mostly_numbers(rest) and numerals.parse(top):
            votes["number"].append(i)
        elif top in rest:
            votes["seen"].append(i)
        elif _mostly_numbers(rest):
            votes["word"].append(i)  # a word above numbers
        else:
            votes["new" if len(set(rest)) <= 0.6 * len(rest) else "other"].append(i)
    return votes


def _is_header(line: int, first: Row, below: Rows) -> bool:
    """Names stand as words above numbers, or as new words above words that repeat."""
    others = [row for row in below.values() if row != first]
    votes = _votes(first, others)
    words, numbers, seen, new, _ = map(len, votes.values())
    again = next((f", and line {n} repeats it" for n, row in below.items() if row == first), "")
    if not numbers and (words > seen or (new and not seen and not again)):
        return True
    is_data = not words and (seen > new or (numbers and (seen or not new)))
    if is_data and (seen or not _are_names(first, others, votes["number"])):
        return False
    raise ValueError(
        f"Line {line} could be names or data{again}. Pass header=True or header=False."
    )


def _are_names(first: Row, below: list[Row], at: list[int]) -> bool:
    """Could these numbers be names, such as years? Names go up in steps, or stand far apart."""

    def value(cell: str) -> float:
        return found.value(found.marks[0]) if (found := numerals.parse(cell)) else np.nan

    top, *rest = (
        [value(row[i]) if i < len(row) else np.nan for i in at] for row in [first, *below]
    )
    steps = np.diff([top, *rest]).round(9)
    even = (steps > 0).all(axis=1) & (steps == steps[:, :1]).all(axis=1)
    years = len(at) == 2 and 1900 <= top[0] < top[1] <= 2100 and top[0] % 1 == 0
    if (len(at) > 2 and even[0] and even[1:].mean() < 0.5) or (
        years and top[1] - top[0] in (1, 5, 10)
    ):
        return True
    low, high = np.nanmin(rest, axis=0), np.nanmax(rest, axis=0)
    far = abs(top - (low + high) / 2) > 3 * (high - low)
    return len(rest) > 2 and far.mean() > 0.5


def _is_second_header(top: int, first: Row, below: Rows) -> bool:
    """Do these rows start with groups' names above their members, or names above their units?"""
    (line, second), *rest = below.items()
    upper, lower = (_votes(row, [cells for _, cells in rest]) for row in (first, second))
    if second == first or any(votes["number"] or votes["seen"] for votes in (upper, lower)):
        return False
    if not lower["word"] and not lower["new"]:
        return set(second) - {""} == {"-"} and len(first) > 1  # no column has a unit
    groups = not _distinct(first) or "" in first[1 : _reach(second)]
    units = "" in second[: _reach(first)] and not lower["new"] and not lower["other"]
    if groups or units or all(cell[0] in "([（" for cell in second if cell):
        return True
    if lower["word"] and len(lower["word"] + lower["new"]) > 1:
        raise ValueError(
            f"Line {line} holds no numbers. If it holds units, pass header={[top, line]}. If it "
            f"holds the names, use header={line}, and if it is data, header={top}."
        )
    return False


def _join(heads: list[Row]) -> list[str]:
    """One name for each column, from one row of names or several: the shortest that differ."""
    width = max(map(_reach, heads))
    rows = [[" ".join(cell.split()) for cell in (row + ("",) * width)[:width]] for row in heads]
    if len(rows) == 1 or (all(rows[0][1:]) and _distinct(rows[0])):
        return rows[0]
    lowest = [next(filter(None, reversed(parts)), "") for parts in zip(*rows, strict=True)]
    if _distinct(lowest):
        return lowest
    for row in rows[:-1]:  # a group's name stands over its first member
        for i in range(1, width):
            row[i] = row[i] or row[i - 1]
    parts = zip(*rows[:-1], lowest, strict=True)
    return [" ".join(dict.fromkeys(filter(None, part))) for part in parts]


def _remove_repeats(names: Row, body: Rows) -> None:
    """Files that were joined end to end repeat their names."""
    words = {name.lower() for name in names if name}
    if all(map(numerals.parse, words)):
        return  # a row of data can hold the same numbers
    at = _reach(names) - 1
    repeats = [
        line
        for line, row in body.items()
        if len(row) > at and row[at].lower() in words
        if {cell.lower().lstrip("\ufeff") for cell in row} - {""} == words
    ]
    for line in repeats:
        again = [cell.lower().lstrip("\ufeff") for cell in body.pop(line)]
        if again[: at + 1] != [name.lower() for name in names[: at + 1]]:
            raise ValueError(f"Line {line} has the names again, in another order. Use one order.")
    if repeats:
        message = f"Left out {len(repeats)} line(s) that repeat the names, from line {repeats[0]}."
        warnings.warn(message, stacklevel=4)


def _grid(body: Rows, width: int) -> NDArray[np.object_]:
    for line, row in body.items():
        if len(row) < width or (len(row) > width and any(row[width:])):
            raise ValueError(
                f"Line {line} has {len(row)} cells, not {width}. It starts with {row[0][:30]!r}. "
                "Give every column a name and every row a value or ?, put quotes round a cell "
                "that holds the separator, and delete notes."
            )
    rows = [row if len(row) == width else row[:width] for row in body.values()]
    return np.array(rows, dtype=object).reshape(len(rows), width)


def _wide(rows: Rows) -> Rows:
    """The rows that go past their first cell, unless the table has one column."""
    wide = {line: row for line, row in rows.items() if _reach(row) > 1}
    return wide or rows


def _reach(row: Row) -> int:
    """The row's length up to its last filled cell."""
    return next((len(row) - i for i, cell in enumerate(reversed(row)) if cell), 0)


def _distinct(names: Sequence[str]) -> bool:
    return len(set(names) - {""}) == len(names) - names.count("")


def _mostly_numbers(cells: Sequence[str]) -> bool:
    sample = islice((cell for cell in cells if not numerals.is_gap(cell)), 20)
    votes = [bool(numerals.parse(cell)) for cell in sample]
    return 2 * sum(votes) >= len(votes) > 0
