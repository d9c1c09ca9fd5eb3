"""Read back what a figure or an explorer says."""

import re

from matplotlib.figure import Figure

from bpkit._support.words import Words
from bpkit.sliders.text import blocks

SUBSCRIPTS = str.maketrans("0123456789k", "₀₁₂₃₄₅₆₇₈₉ₖ")


def written(text):
    """A matplotlib Text, with its subscripts as plain characters."""
    return re.sub(r"\$_\{(\w+)\}\$", lambda m: m[1].translate(SUBSCRIPTS), text.get_text())


def said(draw, *arguments, **settings):
    """The English paragraphs beside an explorer's picture."""
    text = blocks(draw(Figure(), *arguments, **settings))
    return [block.en for block in text if isinstance(block, Words)]
