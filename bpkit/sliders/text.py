"""The text that a drawing function gives beside its picture: paragraphs and tables."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from html import escape
from numbers import Number
from typing import Any, TypeAlias

import numpy as np

from bpkit._support.notation import with_subscripts
from bpkit._support.words import Words, translate

Block: TypeAlias = Words | tuple[tuple[Words, ...], ...]  # a paragraph, or the rows of a table
Text: TypeAlias = str | Words | Sequence[str | Words | Sequence[Sequence[object]]]


def say(english: str, /, **values: object) -> Words:
    """``english.format(**values)``, and the same from the catalogue. A value may be Words."""
    return Words(english, translate(english, "zh")).fill(**values)


def mark(text: object, when: bool = True) -> Words:
    """``text``, highlighted if ``when`` is true."""
    return replace(_words(text), marked=when)


def blocks(returned: Any) -> tuple[Block, ...]:
    """The text in what a drawing function returned. Its Axes or lines, for example, are none."""
    found: list[Block] = []
    for item in returned if isinstance(returned, list | tuple) else [returned]:
        if isinstance(item, str | Words):
            found.append(_words(item))
        elif _is_table(item):
            found.append(tuple(tuple(map(_words, row)) for row in item))
    return tuple(found)


def html(block: Block, language: str) -> str:
    """A paragraph or a table as HTML, with its text escaped."""

    def inline(words: Words) -> str:
        text = with_subscripts(escape(words.say(language)), "<sub>", "</sub>")
        return f"<mark>{text}</mark>" if words.marked else text

    def cells(row: Iterable[Words]) -> str:
        return "".join(f"<td>{inline(cell)}</td>" for cell in row)

    if isinstance(block, Words):
        return f"<p>{inline(block)}</p>"
    return f"<table>{''.join(f'<tr>{cells(row)}</tr>' for row in block)}</table>"


def _words(text: object) -> Words:
    return text if isinstance(text, Words) else Words(str(text), str(text))


def _is_table(item: Any) -> bool:
    def is_row(row: Any) -> bool:
        return _is_list(row) and all(isinstance(c, str | Words | Number | None) for c in row)

    return _is_list(item) and all(map(is_row, item))


def _is_list(item: Any) -> bool:
    return isinstance(item, list | tuple | np.ndarray) and np.iterable(item) and len(item) > 0
