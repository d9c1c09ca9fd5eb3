"""Time bpkit beside its peers. Run it on a quiet machine."""

import argparse
from pathlib import Path
from typing import Any

from benchmarks import explorers, features, in_page, modern, peers, report, training


def main() -> None:
    cases: list[training.Case]  # both are set below, once the options are known
    rivals: dict[str, Any]
    parts = {
        "machine": report.machine,
        "standard": lambda: training.against_peers(cases, "standard", rivals),
        "accumulated": lambda: training.against_peers(cases, "accumulated", rivals),
        "options": lambda: training.options(cases[1:5]),
        "momentum": lambda: training.momentum(cases),
        "adam": modern.against_peers,
        "busy": training.busy,
        "growth": training.growth,
        "start-up": features.start_up,
        "calls": features.calls,
        "chapters": features.chapters,
    }
    default = list(parts)
    parts |= {"build": features.build, "site": explorers.site, "lab": explorers.lab}
    parts["verdicts"] = in_page.verdicts
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "parts", nargs="*", help=f"any of {', '.join(parts)}; all but the last four by default"
    )
    parser.add_argument("--mnist", type=Path, help="a folder of IDX files, in place of random data")
    parser.add_argument("--quick", action="store_true", help="leave out the two slowest peers")
    parser.add_argument("--publish", action="store_true", help="write the figures into the book")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"There is no part {unknown.pop()}. The parts are {', '.join(parts)}.")
    cases, rivals = training.cases(options.mnist), peers.QUICK if options.quick else peers.ALL

    tables = {}
    for name in options.parts or default:
        print(f"\n## {name}")
        tables[name] = parts[name]()
        if options.publish and report.has_place(name):
            report.publish(name, tables[name])
    if options.publish and {"standard", "accumulated"} <= set(tables):
        report.publish("training", training.summary(tables["standard"], tables["accumulated"]))
        report.chart(tables["standard"], tables["accumulated"])


if __name__ == "__main__":
    main()
