"""Symbols and numbers as the book writes them, in plain text."""

import re
import unicodedata

# MathJax 2 and 3 leave these classes alone, so that "$10 to $20" is not set as a formula.
NO_MATHS = "tex2jax_ignore mathjax_ignore"
_LETTERS = {
    "alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ", "epsilon": "ε", "eta": "η",
    "theta": "θ", "lambda": "λ", "l2": "λ", "mu": "μ", "rho": "ρ", "sigma": "σ", "tau": "τ",
    "phi": "φ", "omega": "ω", "y_hat": "ŷ",
}  # fmt: skip
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def symbol(name: str, *at: int) -> str:
    """A quantity from its name in code and its indices from 0: ``symbol("v", 0, 1)`` is v₁₂."""
    if name == "E":
        return "Eₖ"
    return _LETTERS.get(name, name) + "".join(str(n + 1) for n in at).translate(_SUBSCRIPTS)


def label(name: str) -> str:
    """A parameter's name as the reader sees it: ``eta`` is η, ``batch_size`` is batch size."""
    words = " ".join(_LETTERS.get(word, word) for word in re.findall(r"y_hat|[^_]+", name))
    # A number after a one-letter symbol is its index: w_11 is w₁₁.
    return re.sub(r"\b(\w) (\d+)\b", lambda m: m[1] + m[2].translate(_SUBSCRIPTS), words)


def with_subscripts(text: str, before: str, after: str) -> str:
    """``text`` with its subscripts marked up: w₁₂ as w<sub>12</sub>, for example.

    A font's own subscripts are too small to read on a phone.
    """
    return re.sub(
        "[₀-₉ₐ-ₜᵢⱼ]+", lambda m: before + unicodedata.normalize("NFKC", m[0]) + after, text
    )


def number(value: float, spec: str = "g") -> str:
    """A number in the format ``spec``, such as ".3f", with a true minus sign and no −0."""
    return f"{value:z{spec}}".replace("-", "−")


def factor(value: float, spec: str = "g") -> str:
    """A number that follows an operator, in brackets if it is negative."""
    text = number(value, spec)
    return f"({text})" if text.startswith("−") else text
