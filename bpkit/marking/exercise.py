"""What every checked exercise has: a label, a section, a hint and its likely mistakes."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from bpkit._support.words import Words
from bpkit.marking.report import Remark, Report


@dataclass(frozen=True)
class Mistake:
    """A wrong answer that can be run, and what to tell the student who gives it.

    Each kind of exercise says what `wrong` and `when` may be. The advice is plain text. It links
    to `section`, or else to the exercise's. `name` is its key in ``report.mistakes``.
    """

    wrong: Any
    en: str
    zh: str
    _: KW_ONLY
    when: Callable[..., Any] | None = None
    section: str = ""
    name: str = ""

    def remark(self, section: str = "", seen_in: Sequence[str] = ()) -> Remark:
        words = Words(self.en, self.zh)
        return Remark(words, self.section or section, self.name or self.en, tuple(seen_in))


@dataclass
class Exercise:
    """`section` is a page and a label in it: ``"02-chain-rule#sec-output-term"``."""

    label: str
    _: KW_ONLY
    section: str
    hint: tuple[str, str]  # English, Chinese
    mistakes: Sequence[Mistake] = ()

    def mark(self, answer: Any) -> Report:
        raise NotImplementedError

    def right_answer(self) -> Any:
        raise NotImplementedError

    def wrong_answer(self, mistake: Mistake) -> Any:
        raise NotImplementedError

    def unknown(self, clue: Words | None = None) -> Remark:
        """What to say of a wrong answer that is none of the likely ones."""
        return Remark(clue or Words("", ""), self.section, hint_for=self.label)
