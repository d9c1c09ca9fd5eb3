"""Print the figures as tables, and write them into the book's page on speed."""

import os
import platform
import re
from importlib import metadata
from pathlib import Path
from typing import Any

import numpy as np

import bpkit as bp
from bpkit.plots.style import BLUE, GREY, ORANGE, styled
from tools import pages

PAGE = pages.BOOK / "speed.md"
CHART = pages.BOOK / "speed.png"


class Table:
    """A Markdown table that prints each row as it comes."""

    def __init__(self, titles: list[str]) -> None:
        self.rows: list[tuple[Any, ...]] = []
        self.titles, self.text = titles, ""
        print()
        self._write(*titles)
        self._write(*["---"] * len(titles))

    def add(self, *cells: object) -> None:
        self.rows.append(cells)
        self._write(*cells)

    def _write(self, *cells: object) -> None:
        shown = (f"{float(f'{c:.3g}'):,g}" if isinstance(c, float) else str(c) for c in cells)
        line = f"| {' | '.join(shown)} |"
        self.text += line + "\n"
        print(line, flush=True)


def machine() -> Table:
    table = Table(["Measured on", "Version"])
    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    table.add(named[1] if named else platform.processor(), f"{os.cpu_count()} cores")
    table.add(f"Python, on {platform.system()}", platform.python_version())
    installed = {found.name.lower(): found.version for found in metadata.distributions()}
    names = "NumPy", "Numba", "JAX", "torch", "scikit-learn", "pandas"
    table.add("Packages", ", ".join(f"{n} {installed.get(n.lower(), 'missing')}" for n in names))
    return table


def has_place(name: str) -> bool:
    """Whether the page shows this table. The others are only printed."""
    return f"\n% {name}\n" in PAGE.read_text(encoding="utf-8")


def publish(name: str, table: Table) -> None:
    """Replace the table that follows the comment ``% name`` in the page."""
    text = re.sub(
        rf"(?m)^% {name}\n\n(\|.*\n)*\n*",
        lambda _: f"% {name}\n\n{table.text}\n",
        PAGE.read_text(encoding="utf-8"),
    )
    PAGE.write_text(text, encoding="utf-8")


@styled
def chart(standard: Table, accumulated: Table) -> None:
    ax = bp.plots.panels(height=6.8)
    at = np.arange(len(standard.rows))
    bars = [("standard", standard, -0.2, BLUE), ("accumulated", accumulated, 0.2, ORANGE)]
    for label, table, shift, colour in bars:
        leads = [row[-1] for row in table.rows]
        drawn = ax.barh(at + shift, leads, 0.38, color=colour, label=label)
        ax.bar_label(drawn, fmt=" %.1f", fontsize=9)  # no taller than its bar
    ax.axvline(1, color=GREY, linewidth=1, linestyle="--")
    ax.set_yticks(at, [str(row[0]).split(",")[0] for row in standard.rows])
    ax.set(xlabel="the fastest peer's time ÷ bpkit's", ylabel="d-q-l")
    ax.invert_yaxis()
    ax.figure.legend(loc="outside upper right", ncols=2)
    ax.figure.savefig(CHART, dpi=200)
