"""The reader's language, and the catalogue of the Chinese for each English word or sentence."""

import os
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path


@dataclass(frozen=True)
class Words:
    """Plain text in both languages, as the editions share one execution. It may be highlighted."""

    en: str
    zh: str
    marked: bool = False

    def say(self, language: str) -> str:
        return self.zh if language.startswith("zh") else self.en

    def fill(self, /, **values: object) -> "Words":
        """Fill in the ``{names}``. A value that is itself Words goes in in the same language."""

        def filled(language: str) -> str:
            said = {k: v.say(language) if isinstance(v, Words) else v for k, v in values.items()}
            return self.say(language).format(**said)

        return Words(filled("en"), filled("zh"))


def language() -> str:
    """``"en"`` or ``"zh"``. The first cell of a Chinese notebook sets BPKIT_LANGUAGE."""
    return "zh" if os.environ.get("BPKIT_LANGUAGE", "").startswith("zh") else "en"


@cache
def _chinese() -> dict[str, str]:
    return tomllib.loads(Path(__file__).with_name("zh.toml").read_text(encoding="utf-8"))


def translate(english: str, into: str | None = None) -> str:
    """``english`` in the language ``into``, or the reader's. Text with no entry stays as it is."""
    return _chinese().get(english, english) if (into or language()).startswith("zh") else english
