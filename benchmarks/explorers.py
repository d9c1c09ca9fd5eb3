"""Time every explorer in Chromium: on the built site, and in JupyterLab beside ipywidgets.interact.

Each time is from an arrow key going down on the explorer's longest slider to the first screen
refresh after the new picture has loaded. Keys come 0.3 s after the picture before.
"""

import re
import statistics
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Any

import ipywidgets
import matplotlib.pyplot as plt
import nbformat
from IPython import get_ipython
from IPython.display import display
from IPython.utils.capture import capture_output
from playwright.sync_api import Browser, Locator, sync_playwright

import bpkit as bp
from benchmarks.report import Table
from bpkit.plots.style import styled
from bpkit.sliders.controls import read_controls
from tools import chromium, lab_driver, pages

PRESSES = 12
PAUSE = 300  # milliseconds

# Gives null if no picture follows, as when two settings look alike.
WATCH = """(box, wait) => { window.timing = new Promise((resolve) => {
    const first = {capture: true, once: true};
    box.addEventListener("keydown", (key) => {
        const done = () => resolve(performance.now() - key.timeStamp);
        box.addEventListener("load", () => requestAnimationFrame(done), first);
        setTimeout(resolve, wait, null);
    }, first);
}); }"""


def walk(box: Locator, slider: Locator, start: int, last: int, wait: int) -> list[float]:
    """Milliseconds for each step towards the farther end. No setting is visited twice."""
    key, room = ("ArrowLeft", start) if start > last - start else ("ArrowRight", last - start)
    slider.scroll_into_view_if_needed()
    slider.focus()
    times = []
    for _ in range(min(room, PRESSES)):
        box.page.wait_for_timeout(PAUSE)
        box.evaluate(WATCH, wait)
        box.page.keyboard.press(key)
        times.append(box.page.evaluate("window.timing"))
    return [time for time in times if time is not None]


def median(times: list[float]) -> str:
    return f"{statistics.median(times):.0f}" if times else "-"


def pages_with_explorers() -> list[str]:
    return [
        path.stem
        for path in pages.with_code()
        if any("bp.explore(" in cell.source for cell in pages.code_cells(pages.read(path)))
    ]


@contextmanager
def opened() -> Iterator[Browser]:
    with sync_playwright() as playwright, chromium.launch(playwright) as browser:
        yield browser


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_: Any) -> None:
        """Keep the requests out of the tables."""


@contextmanager
def hosted(site: Path) -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=str(site))) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def site() -> Table:
    if not (pages.SITE / "index.html").exists():
        raise SystemExit("There is no built site. Run `make book` first.")
    table = Table(["On the site", "Frames", "Median, ms", "Slowest, ms", "Page before a move, KB"])
    with opened() as browser, hosted(pages.SITE) as address:
        for name in pages_with_explorers():
            with browser.new_page(device_scale_factor=2) as page:
                page.goto(f"{address}/{name}.html")
                page.evaluate("window.MathJax?.startup?.promise")
                page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
                boxes = page.locator(".bp-explorer").all()
                for box in boxes:
                    box.scroll_into_view_if_needed()
                    box.locator(".bp-frame").evaluate("image => image.decode()")
                weight = page.evaluate(
                    """[...performance.getEntriesByType("resource")
                        .filter((r) => /_frames|explorer[.](js|css)/.test(r.name))
                        .map((r) => r.decodedBodySize),
                      ...[...document.querySelectorAll(".bp-explorer")]
                        .map((box) => box.outerHTML.length)]"""
                )
                for box in boxes:
                    key, frames = box.evaluate("box => [box.dataset.key, box.dataset.frames]")
                    stops = box.locator("input").evaluate_all("s => s.map(e => [+e.max, +e.value])")
                    times = []
                    if stops:
                        last, start = longest = max(stops)
                        slider = box.locator("input").nth(stops.index(longest))
                        times = walk(box, slider, start, last, wait=1000)
                    slowest = median(sorted(times)[-1:])
                    title, count = key.removeprefix("fig-"), len(frames.split())
                    table.add(title, count, median(times), slowest, sum(weight) // 1000)
    return table


def show_three_ways(name: str) -> None:
    """In the kernel: run a page, and show each of its explorers with only its longest slider.

    They are timed in this order, so the first pays for whatever the drawing function remembers,
    and interact gets that free. interact also draws a fifth of the pixels, as it does by default.
    """
    explore, calls = bp.explore, []
    vars(bp)["explore"] = lambda draw, sliders, **_: calls.append((draw, sliders))
    with capture_output():
        for cell in pages.code_cells(pages.read(pages.find(name))):
            get_ipython().run_cell(cell.source).raise_error()
    for draw, sliders in calls:
        control = max(read_controls(draw, sliders, None), key=lambda c: (not c.menu, len(c.values)))
        if control.menu:
            continue
        ours: list[Any] = [explore(draw, {control.name: control.values}) for _ in range(2)]
        ours[0]._ahead = lambda *_: iter(())
        slider = ipywidgets.SelectionSlider(options=control.values, index=control.start)
        theirs = ipywidgets.interactive(with_pyplot(draw, control.name), value=slider)
        function: Any = getattr(draw, "func", draw)  # a partial has no name
        print(f"{function.__name__}: {control.name}")
        display(*ours, theirs)
    print("All shown")


def with_pyplot(draw: Any, name: str) -> Any:
    @styled
    def plot(value: Any) -> None:
        try:
            draw(plt.figure(), **{name: value})
        except bp.DivergenceError as error:
            plt.title(str(error))
        plt.show()

    return plot


def lab() -> Table:
    table = Table(["In JupyterLab", "Not drawn ahead, ms", "`bp.explore`, ms", "`interact`, ms"])
    for name in pages_with_explorers():
        code = (
            f"%matplotlib inline\nimport sys; sys.path.append({str(pages.ROOT)!r})\n"
            f"from benchmarks.explorers import show_three_ways; show_three_ways({name!r})"
        )
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        with TemporaryDirectory() as folder, opened() as browser:
            nbformat.write(notebook, Path(folder, "timed.ipynb"))
            with lab_driver.serve(Path(folder)) as address, browser.new_page() as page:
                lab_driver.open_notebook(page, address, "timed.ipynb")
                lab_driver.run_all(page)
                page.locator(".jp-OutputArea").get_by_text("All shown").wait_for()
                page.set_default_timeout(30_000)
                outputs = page.locator(".jp-OutputArea").first
                titles = outputs.get_by_text(re.compile(r"^\w+: \w+\s*$")).all_inner_texts()
                times = [time_slider(outputs, s) for s in outputs.get_by_role("slider").all()]
                for title, n in zip(titles, range(0, len(times), 3), strict=True):
                    table.add(title.strip().replace("_", " "), *map(median, times[n : n + 3]))
    return table


def time_slider(outputs: Locator, slider: Locator) -> list[float]:
    start, last = slider.evaluate("e => [+e.ariaValueNow, +e.ariaValueMax]")
    return walk(outputs, slider, start, last, wait=5000)
