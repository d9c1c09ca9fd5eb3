"""What a check returns: a verdict, marks and advice."""

import textwrap
from dataclasses import dataclass, field
from html import escape
from typing import Literal, NamedTuple

from bpkit._support.notation import NO_MATHS
from bpkit._support.words import Words
from bpkit.marking.display import Place, Shown, joined, link, listed

Status = Literal["pass", "fail", "untried"]

_VERDICTS = {
    "pass": Words("Pass: {}", "通过：{}"),
    "fail": Words("Fail: {}", "未通过：{}"),
    "untried": Words("Not tried yet: {}", "尚未作答：{}"),
}
_FOR_A_HINT = {
    "notebook": Words(
        'For a hint, run bp.hint("{label}").', '需要提示，请运行 bp.hint("{label}")。'
    ),
    "site": Words("Press Hint for a nudge.", "需要提示，请点击“提示”。"),
}
_MARKS = {True: Words("pass", "正确"), False: Words("FAIL", "有误")}
# Colour goes on borders only. Text keeps the page's own, so it reads in any theme.
_COLOURS = {"pass": "#009e73", "fail": "#d55e00", "untried": "#888", "hint": "#0072b2"}


class Remark(NamedTuple):
    """One paragraph of a report. It has a `name` if it is the advice for a mistake."""

    words: Words
    section: str = ""
    name: str = ""
    seen_in: tuple[str, ...] = ()
    quote: str = ""  # the student's own lines
    hint_for: str = ""  # an exercise's label, to point the reader to its hint

    def say(self, language: str, place: Place = "notebook") -> str:
        parts = [self.words]
        if self.seen_in:
            parts.append(
                Words("(Seen in {names}.)", "（见于 {names}。）").fill(names=listed(self.seen_in))
            )
        if self.hint_for:
            parts.append(_FOR_A_HINT[place].fill(label=self.hint_for))
        return joined(parts).say(language)

    def text(self, language: str) -> str:
        see = self.section and f"  {link(self.section, language, None)}"
        wrapped = textwrap.fill(self.say(language), 78, break_long_words=False)
        return "\n".join(filter(None, [wrapped, self.quote, see]))

    def html(self, language: str, place: Place) -> str:
        html = escape(self.say(language, place))
        if self.quote:
            style = "font-family:monospace;font-size:.9em;white-space:pre-wrap"
            html += f'<div style="{style}">{escape(self.quote)}</div>'
        return f"{html} {link(self.section, language, place)}" if self.section else html


@dataclass(frozen=True, repr=False)
class Report(Shown):
    """The marks for one answer. It is true only on a pass, so it can be asserted.

    Attributes
    ----------
    status : str
        ``"pass"``, ``"fail"`` or ``"untried"``.
    score : float
        From 0 to 1, for part marks. It is 1 only on a pass.
    passed : dict
        For each array or line that was marked: is it right?
    mistakes : dict
        The name of each mistake found, and the arrays or lines in which it shows.
    notes : list of str
        Everything else that the report says: an exception, a wrong shape, a matter of style.
    exception : BaseException or None
        The first exception that the student's code raised.
    networks : int
        How many test cases a function was tried on.
    """

    status: Status
    summary: Words
    passed: dict[str, bool] = field(default_factory=dict)
    remarks: list[Remark] = field(default_factory=list)
    exception: BaseException | None = None
    networks: int = 0
    credit: float = 0.0  # the score of an answer that does not pass

    def __bool__(self) -> bool:
        return self.status == "pass"

    @property
    def score(self) -> float:
        return 1.0 if self else self.credit

    @property
    def mistakes(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for remark in self.remarks:
            if remark.name:
                found.setdefault(remark.name, []).extend(remark.seen_in)
        return found

    @property
    def notes(self) -> list[str]:
        return [remark.text("en") for remark in self.remarks if not remark.name]

    def _verdict(self, language: str) -> str:
        return _VERDICTS[self.status].say(language).format(self.summary.say(language))

    def _marks(self) -> dict[str, bool]:
        """What was never tried is not shown as wrong."""
        return {name: ok for name, ok in self.passed.items() if ok or self.status != "untried"}

    def text(self, language: str) -> str:
        width = max(map(len, self.passed), default=0) + 1
        marks = [
            f"  {name:{width}} {_MARKS[ok].say(language)}" for name, ok in self._marks().items()
        ]
        head = "\n".join([textwrap.fill(self._verdict(language), 78), *marks])
        return "\n\n".join([head, *(remark.text(language) for remark in self.remarks)])

    def html(self, language: str, place: Place = "notebook") -> str:
        marks = " ".join(
            '<span style="display:inline-block;margin:0 .4em .3em 0;padding:.1em .7em;'
            f'border:2px solid {_COLOURS["pass" if ok else "fail"]};border-radius:1em">'
            f"{escape(name)} {'✓' if ok else '✗'} {_MARKS[ok].say(language)}</span>"
            for name, ok in self._marks().items()
        )
        remarks = [remark.html(language, place) for remark in self.remarks]
        return _box(self.status, [f"<b>{escape(self._verdict(language))}</b>", marks, *remarks])


@dataclass(frozen=True, repr=False)
class Hint(Shown):
    """A nudge towards an exercise's answer, and the section to read."""

    remark: Remark

    def text(self, language: str) -> str:
        return self.remark.text(language)

    def html(self, language: str, place: Place = "notebook") -> str:
        title = Words("<b>Hint.</b> ", "<b>提示：</b>").say(language)
        return _box("hint", [title + self.remark.html(language, place)])


def _box(kind: str, parts: list[str]) -> str:
    body = "".join(f'<div style="margin:.5em 0">{part}</div>' for part in parts if part)
    style = f"border-left:4px solid {_COLOURS[kind]};padding:.1em 1em;overflow-wrap:anywhere"
    classes = f"bp-report bp-{kind} {NO_MATHS}"
    return f'<div class="{classes}" style="{style}">{body}</div>'
