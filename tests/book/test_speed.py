"""What is said about speed agrees with the published table. Nothing is timed here."""

from statistics import geometric_mean

import pytest

from tools import pages


def test_the_readme_repeats_the_table():
    page = (pages.BOOK / "speed.md").read_text(encoding="utf-8")
    table = page.split("% training\n\n")[1].split("\n\n")[0]
    *rows, means = ([cell.strip() for cell in line.split("|")] for line in table.splitlines()[2:])
    losses = []
    for method, at in ("standard", 3), ("accumulated", 5):
        leads = {row[1].split(",")[0]: float(row[at].split()[0]) for row in rows}
        assert geometric_mean(leads.values()) == pytest.approx(float(means[at]), abs=0.06)
        losses += [(method, shape) for shape, lead in leads.items() if lead < 1]

    readme = " ".join((pages.ROOT / "README.md").read_text(encoding="utf-8").split())
    assert f"Over {len(rows)} networks, standard BP is {means[3]} times as fast" in readme
    assert f"accumulated BP {means[5]} times" in readme
    assert losses == [("standard", "2-2-1")] and "2-2-1, is slower" in readme
