"""Output that has words: in either language, as text or HTML, in a notebook or on the site."""

from collections.abc import Sequence
from html import escape
from typing import Any, Literal

from bpkit._support.words import Words
from bpkit._support.words import language as readers_language

Place = Literal["notebook", "site"]
# Both editions of the site share one execution. The build takes its output from this entry.
EDITIONS = "application/vnd.bpkit.editions+json"


def listed(names: Sequence[str]) -> Words:
    return Words(", ".join(names), "、".join(names))


def joined(sentences: Sequence[Words]) -> Words:
    return Words(" ".join(s.en for s in sentences).strip(), "".join(s.zh for s in sentences))


def link(section: str, language: str, place: Place | None) -> str:
    """A link to ``"02-chain-rule#sec-output-term"``; with no place, plain text."""
    page, label = section.split("#")
    see = Words("See the guide", "参见指南")
    if page.startswith("00"):
        see = Words("See the prologue", "参见序章")
    elif page[:2].isdigit():
        see = Words("See Chapter {n}", "参见第 {n} 章").fill(n=int(page[:2]))
    if place is None:
        return f"{see.say(language)}: {section}"
    address = f"{page}.html#{label}" if place == "site" else f"{page}.ipynb#cell-id={label}"
    style = "text-decoration:underline;white-space:nowrap"
    return f'<a href="{escape(address)}" style="{style}">{see.say(language)}</a>'


class Shown:
    """Something that a notebook shows in the reader's language."""

    def text(self, language: str) -> str:
        """As plain text, in ``"en"`` or ``"zh"``."""
        raise NotImplementedError

    def html(self, language: str, place: Place = "notebook") -> str:
        """As HTML. Links are relative, so they stay within the reader's edition."""
        raise NotImplementedError

    def __repr__(self) -> str:
        return self.text(readers_language())

    def _repr_html_(self) -> str:
        return self.html(readers_language())

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        return {EDITIONS: {language: self._for_site(language) for language in ("en", "zh")}}

    def _for_site(self, language: str) -> dict[str, str]:
        return {"text/html": self.html(language, "site"), "text/plain": self.text(language)}
