"""The book's checked exercises. Each ``chapter_NN.py`` lists its own under ``EXERCISES``."""

import pkgutil
from difflib import get_close_matches
from functools import cache
from importlib import import_module
from typing import Any

from bpkit._support.words import Words
from bpkit.marking.exercise import Exercise
from bpkit.marking.report import Hint, Remark, Report
from bpkit.marking.running import quietly


@cache
def chapters() -> dict[str, list[Exercise]]:
    """The exercises of each chapter, under its number: ``"04"``."""
    names = sorted(module.name for module in pkgutil.iter_modules(__path__))
    return {name[-2:]: import_module(f"{__name__}.{name}").EXERCISES for name in names}


def find(label: str) -> Exercise:
    """The exercise with this label."""
    known = {exercise.label: exercise for some in chapters().values() for exercise in some}
    if not isinstance(label, str):
        raise TypeError('The label comes first: bp.check("ex-own-step", my_step).')
    if label not in known:
        guess = "".join(f' Did you mean "{near}"?' for near in get_close_matches(label, known, 1))
        raise ValueError(f'No checked exercise has the label "{label}".{guess}')
    return known[label]


def check(label: str, answer: Any) -> Report:
    """Mark your answer to one of the book's exercises: a dict of numbers, or a function.

    The report says what is wrong, and why if the mistake is a well-known one. An answer that still
    has ``...`` in it is "not tried yet". The report is true only on a pass, so it can be asserted.
    """
    with quietly():
        return find(label).mark(answer)


def hint(label: str) -> Hint:
    """A hint for one of the book's exercises, and a link to the section that it draws on."""
    exercise = find(label)
    return Hint(Remark(Words(*exercise.hint), exercise.section))
