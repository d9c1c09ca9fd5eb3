"""Exercises and the calculator, run by real Pyodide on a small site under a sub-path."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import urlencode, urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import bpkit as bp
from bpkit.marking.exercises import find
from tools import pages, runtime
from tools.answers import answers
from tools.serve import serving

PATIENT = {"timeout": 180_000}
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
CHAPTER = "04-algorithm-listing"  # where the advice of these two exercises leads
STUB = """\
def my_step(v, gamma, w, theta, x, y, eta):
    return ...


bp.check("ex-own-step", my_step)"""
RIGHT = """\
def my_step(v, gamma, w, theta, x, y, eta):
    b = bp.sigmoid(x @ v - gamma)
    y_hat = bp.sigmoid(b @ w - theta)
    g = y_hat * (1 - y_hat) * (y - y_hat)
    e = b * (1 - b) * (w @ g)
    return v + eta * np.outer(x, e), gamma - eta * e, w + eta * np.outer(b, g), theta - eta * g
"""
PAGE = f"""\
---
jupytext:
  text_representation:
    format_name: myst
kernelspec:
  display_name: Python 3
  name: python3
  language: python
---

# Exercises

```{{code-cell}} ipython3
import bpkit as bp

bp.hint("ex-own-step")
```

```{{exercise}} By hand
:label: ex-exact-step
Make one step.
```

```{{code-cell}} ipython3
:tags: [answer]

answer = {{
    "b": ...,  # a <b>note</b>
}}
bp.check("ex-exact-step", answer)
```

```{{exercise}} In code
:label: ex-own-step
Write a step.
```

```{{code-cell}} ipython3
:tags: [answer]

{STUB}
```
"""
BUILD = """\
import sys
from pathlib import Path
from tools import edition
source, output, language, builder = sys.argv[1:]
doctrees = Path(source).with_name(f"doctrees-{language}")
sys.exit(not edition.build(Path(source), Path(output), doctrees, language, builder))
"""


def build(source, output, language="en", builder="html"):
    command = [sys.executable, "-c", BUILD, source, output, language, builder]
    result = subprocess.run(command, cwd=pages.ROOT, capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    if lack := runtime.fetch():
        pytest.skip(lack)
    root = tmp_path_factory.mktemp("in-page")
    source, site = root / "source", root / "served" / "book"
    source.mkdir()
    files = {
        "_toc.yml": f"format: jb-book\nroot: index\nchapters: [file: {CHAPTER}]",
        "index.md": "# Calculator\n\n$\\eta$\n\n```{calculator}\n```",
        f"{CHAPTER}.md": PAGE,
    }
    for name, text in files.items():
        (source / name).write_text(text, encoding="utf-8")
    runtime.publish(site)
    build(source, site)
    build(source, site / "zh", "zh")
    return site


@pytest.fixture(scope="module")
def base(folder):
    with serving(folder.parent) as address:
        yield f"{address}/{folder.name}"


@contextmanager
def visit(browser, address, **options):
    """Open a page, which may raise no error and ask for nothing outside its own server."""
    with browser.new_context(**options) as context:
        context.set_default_timeout(PATIENT["timeout"])
        tab = context.new_page()
        faults, tab.asked = [], []
        tab.on("pageerror", lambda error: faults.append(str(error)))
        context.on("request", lambda request: tab.asked.append(request.url))
        tab.goto(address)
        yield tab
    assert faults == []
    assert {urlsplit(url).netloc for url in tab.asked} <= {"", urlsplit(address).netloc}


@pytest.fixture(scope="module")
def tab(browser, base):
    """One page that many tests share, for Python is slow to start."""
    with visit(browser, f"{base}/{CHAPTER}.html") as tab:
        yield tab


def both(tab):
    return tab.locator("[data-label=ex-exact-step]"), tab.locator("[data-label=ex-own-step]")


def write(box, code):
    box.locator("textarea:visible, .cm-content").focus()
    box.locator(".cm-content").press("ControlOrMeta+a")
    box.page.keyboard.insert_text(code)


def finished(box):
    expect(box).to_have_attribute("data-state", re.compile("^(?!busy)."), **PATIENT)
    return box.get_attribute("data-state"), box.locator(".bp-verdict").inner_text()


def check(box, code=None):
    if code:
        write(box, code)
    box.locator(".bp-run").click()
    return finished(box)


def serious_faults(tab):
    tab.add_style_tag(content="* { transition: none !important }")
    options = {"resultTypes": ["violations"], "preload": False}
    found = Axe().run(tab, "article", options).response["violations"]
    return [(f["id"], f["nodes"][0]["html"]) for f in found if f["impact"] != "minor"]


def test_nothing_loads_before_the_first_click_and_then_under_15_mb(browser, base, folder):
    with visit(browser, f"{base}/{CHAPTER}.html") as tab:
        numbers, _ = both(tab)
        numbers.get_by_role("button", name="Hint").click()
        expect(numbers.locator(".bp-clue")).to_contain_text(find("ex-exact-step").hint[0])
        assert not [url for url in tab.asked if runtime.FOLDER in url]
        tab.asked.clear()
        numbers.locator(".bp-run").click()
        expect(numbers.locator("progress")).to_be_visible(**PATIENT)
        expect(numbers.locator(".bp-amount")).to_contain_text("MB", **PATIENT)
        assert finished(numbers)[0] == "untried"
        expect(numbers.locator("progress")).to_be_hidden()
    paths = [urlsplit(url).path for url in tab.asked if url.startswith(base)]
    assert 5e6 < sum((folder.parent / path[1:]).stat().st_size for path in paths) < 15e6


def test_code_is_untried_then_wrong_then_right(tab):
    _, code = both(tab)
    assert check(code, STUB)[0] == "untried"
    state, verdict = check(code, RIGHT.replace("theta - eta", "theta + eta"))
    assert state == "failed" and "theta" in verdict
    assert re.match(r"[\w-]+\.html#", code.locator(".bp-verdict a").first.get_attribute("href"))
    assert check(code, RIGHT)[0] == "passed"
    write(code, STUB)
    expect(code.locator(".bp-doing")).to_contain_text("Changed")


def test_number_boxes_take_what_people_type(tab):
    numbers, _ = both(tab)
    for name, value in find("ex-exact-step").right_answer().items():
        numbers.locator(f"[name='{name}']").fill(str(value))
    numbers.locator("[name=b]").fill("０．５")
    numbers.locator("[name=g]").fill("1/8")
    assert check(numbers)[0] == "passed"
    numbers.locator("[name=g]").fill("−1/8")
    assert "sign" in check(numbers)[1]
    numbers.locator("[name=g]").fill("0,125")
    assert check(numbers)[1].startswith("g: “0,125” has a comma")
    expect(numbers.locator("[aria-invalid=true]")).to_have_attribute("name", "g")


@pytest.mark.parametrize("way", ["print({})", "raise ValueError({})"])
@pytest.mark.parametrize("inside", [False, True])
def test_html_in_output_stays_text(tab, way, inside):
    _, code = both(tab)
    line = way.format(repr("<img src=x><b>bold</b>"))
    check(code, f"def my_step(*all):\n    {line if inside else 'pass'}\n{'' if inside else line}")
    expect(code).to_contain_text("<img src=x><b>bold</b>")
    expect(code.locator("img")).to_have_count(0)
    expect(both(tab)[0].locator(".bp-note").first).to_have_text("a <b>note</b>")


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("import sys; sys.exit()", "SystemExit"),
        ("input()", "EOFError"),
        ("import matplotlib", "only NumPy"),
        ("def f(): f()\nf()", "RecursionError"),
        ("import os; os._exit(1)", "starts afresh"),
    ],
)
def test_python_outlives_what_a_reader_runs(tab, line, said):
    _, code = both(tab)
    assert said in check(code, line)[1]
    assert check(code, RIGHT)[0] == "passed"


def test_endless_printing_is_capped_and_can_be_stopped(tab):
    _, code = both(tab)
    write(code, "while True: print('again')")
    code.locator(".bp-run").click()
    expect(code.locator(".bp-printed")).to_contain_text("not shown", **PATIENT)
    assert len(code.locator(".bp-printed").text_content()) < 6000
    code.get_by_role("button", name="Stop").click()
    assert finished(code)[0] == "stopped"
    assert check(code, RIGHT)[0] == "passed"
    expect(code.locator(".bp-printed")).to_be_hidden()


def test_an_endless_loop_does_not_hold_up_another_exercise(tab):
    numbers, code = both(tab)
    numbers.locator(".bp-restart").click()
    write(code, "def my_step(*all):\n    print('in')\n    while True: pass")
    code.locator(".bp-run").click()
    expect(code.locator(".bp-printed")).to_contain_text("in", **PATIENT)
    assert check(numbers)[0] == "untried"
    assert finished(code)[0] == "stopped"


def test_answers_survive_a_reload_and_there_is_a_way_back(browser, base):
    with visit(browser, f"{base}/{CHAPTER}.html") as tab:
        numbers, code = both(tab)
        numbers.locator("[name=b]").fill("1/2")
        write(code, "mine = 1")
        tab.reload()
        expect(code.locator("textarea")).to_have_value("mine = 1")
        code.locator("textarea").focus()
        expect(code.locator(".cm-content")).to_have_text("mine = 1", **PATIENT)
        code.get_by_role("button", name="Start again").click()
        expect(code.locator(".cm-content")).to_contain_text("def my_step")
        code.get_by_role("button", name="Bring back").click()
        expect(code.locator(".cm-content")).to_have_text("mine = 1")
        code.get_by_role("button", name="Start again").click()

        twin = tab.context.new_page()
        twin.goto(f"{base}/zh/{CHAPTER}.html")
        expect(twin.locator("textarea[name=code]")).to_have_value(STUB)
        expect(twin.locator("[name=b]")).to_have_value("1/2")
        twin.locator("[name=b]").fill("3")
        expect(numbers.locator("[name=b]")).to_have_value("3", **PATIENT)


def test_the_keyboard_can_pass_through_indent_check_and_leave(tab):
    _, code = both(tab)
    editor, button = code.locator(".cm-content"), code.locator(".bp-run")
    write(code, "x")
    button.focus()
    tab.keyboard.press("Shift+Tab")
    expect(editor).to_be_focused()
    tab.keyboard.press("Tab")
    expect(button).to_be_focused()
    for key in "Shift+Tab", "End", "Tab", "Control+Enter":
        tab.keyboard.press(key)
    assert "IndentationError" in finished(code)[1]
    expect(code.locator("textarea")).to_have_value("    x")
    for key in "Escape", "Tab":
        tab.keyboard.press(key)
    expect(button).to_be_focused()


def test_in_chinese_on_a_phone_in_the_dark(browser, base):
    with visit(browser, f"{base}/zh/{CHAPTER}.html", color_scheme="dark", **PHONE) as tab:
        numbers, code = both(tab)
        numbers.locator("[name=b]").fill("0。88")
        numbers.get_by_role("button", name="检查").tap()
        assert "阈值是减去的" in finished(numbers)[1]
        link = numbers.locator(".bp-verdict a").first.evaluate("a => a.href")
        assert link.startswith(f"{base}/zh/01-notation.html#")
        assert "第 1 行有语法错误" in check(code, "def " + "long " * 50)[1]
        assert tab.evaluate("document.documentElement.scrollWidth") <= 360
        assert serious_faults(tab) == []


def test_from_a_file_the_button_says_what_it_needs(browser, folder):
    with visit(browser, (folder / f"{CHAPTER}.html").as_uri()) as tab:
        _, code = both(tab)
        assert "make serve" in check(code, RIGHT)[1]
        code.get_by_role("button", name="Hint").click()
        expect(code.locator(".bp-clue")).to_be_visible()


@pytest.mark.parametrize("name", ["worker.js", "wasm-*"])
def test_a_runtime_that_fails_to_load_says_so(browser, folder, tmp_path, name):
    site = shutil.copytree(folder, tmp_path / "book", copy_function=os.link)
    (lost,) = (site / runtime.FOLDER).glob(name)
    lost.unlink()
    with serving(site) as address, visit(browser, f"{address}/{CHAPTER}.html") as tab:
        assert "did not load" in check(both(tab)[0])[1]


@pytest.mark.parametrize("reload", [False, True])
def test_a_damaged_download_does_not_stay_in_the_browser(browser, folder, tmp_path, reload):
    site = shutil.copytree(folder, tmp_path / "book", copy_function=os.link)
    (file,) = (site / runtime.FOLDER).glob("num*")
    whole, date = file.read_bytes(), file.stat().st_mtime

    def put(content):
        file.unlink()  # it is linked to the other tests' site
        file.write_bytes(content)
        os.utime(file, (date, date))  # so the server says that the browser's copy is still good

    put(whole[:1000])
    with serving(site) as address, visit(browser, f"{address}/{CHAPTER}.html") as tab:
        assert "did not load" in check(both(tab)[0])[1]
        put(whole)
        if reload:
            tab.reload()
        assert check(both(tab)[0])[0] == "untried"


def test_a_site_with_no_runtime_says_what_it_lacks(browser, folder, tmp_path):
    build(folder.parents[1] / "source", tmp_path)
    with serving(tmp_path) as address, visit(browser, f"{address}/{CHAPTER}.html") as tab:
        _, code = both(tab)
        code.locator("textarea").fill(RIGHT)
        assert "Install npm" in check(code)[1]


def test_stored_output_is_in_the_language_of_the_edition(folder):
    for edition, hint in zip(["", "zh"], find("ex-own-step").hint, strict=True):
        html = (folder / edition / f"{CHAPTER}.html").read_text(encoding="utf-8")
        stored = html[html.index("cell_output") : html.index("bp-exercise")]
        assert hint[:10] in stored and f'href="{CHAPTER}.html#' in stored
        assert "Not tried yet" not in html


def test_in_print_an_answer_cell_is_its_stub(folder, tmp_path):
    build(folder.parents[1] / "source", tmp_path, builder="latex")
    tex = (tmp_path / "book.tex").read_text(encoding="utf-8")
    assert r"my\PYGZus{}step" in tex and "tried" not in tex


ASK = """(request) => new Promise((resolve) => {
    const spare = document.querySelector(".bp-exercise").cloneNode(true);
    new bpPython.Panel(spare, ({ state }) => {
        if (state !== "busy") resolve([state, spare.querySelector(".bp-verdict").textContent]);
    }).run(request);
})"""


@pytest.mark.parametrize(
    "answer", [a for page in pages.with_code() for a in answers(page)], ids=lambda a: a.label
)
def test_every_stub_and_solution_of_the_book_in_one_session(tab, answer):
    code = "code" in answer.right
    request = {"kind": "code" if code else "numbers", "label": answer.label, "stub": answer.stub}
    untouched = {"code": answer.stub} if code else dict.fromkeys(answer.right, "")
    for typed, expected in (untouched, "untried"), (answer.right, "passed"):
        state, verdict = tab.evaluate(ASK, request | {"typed": typed})
        assert state == expected, verdict


def test_every_known_mistake_is_named_in_the_browser_too(tab):
    """Its NumPy is a later one, and its integers have 32 bits."""
    code = """
from bpkit.marking.exercises import chapters
for exercise in sum(chapters().values(), []):
    for mistake in exercise.mistakes:
        report = bp.check(exercise.label, exercise.wrong_answer(mistake))
        assert (mistake.name or mistake.en) in report.mistakes, (exercise.label, mistake.en)
"""
    state, verdict = check(both(tab)[1], RIGHT + code)
    assert state == "passed", verdict


@pytest.mark.parametrize("edition", ["", "zh"])
def test_the_built_site_has_every_exercise(site, edition):
    for page in pages.with_code(pages.BOOK / edition):
        html = (site / edition / f"{page.stem}.html").read_text(encoding="utf-8")
        labels = re.findall(r'class="bp-exercise[^>]*data-label="([^"]+)"', html)
        assert labels == [answer.label for answer in answers(page)]
        assert not labels or '"worker": "worker.js' in html or not runtime.ready()


def test_the_calculator_works_out_a_step_and_links_to_it(browser, base):
    allowed = ["clipboard-read", "clipboard-write"]
    with visit(browser, f"{base}/index.html", permissions=allowed, **PHONE) as tab:
        form = tab.locator(".bp-calculator")
        net, x, y = bp.datasets.running_example()
        assert check(form)[0] == "worked"
        expect(form.locator(".bp-step mjx-container").first).to_be_visible(**PATIENT)
        expect(form.locator("mjx-merror")).to_have_count(0)
        assert tab.evaluate("document.documentElement.scrollWidth") <= 360
        assert serious_faults(tab) == []
        form.get_by_role("button", name="Copy LaTeX").click()
        assert (
            tab.evaluate("navigator.clipboard.readText()") == bp.worked_step(net, x, y, 0.5).latex
        )

        form.locator("[name=offsets]").select_option("none")
        expect(form.locator("[name=t1]")).to_be_hidden()
        form.locator("[name=depth]").select_option("2")
        assert check(form)[1] == "Hidden layer 2 › Weights: This box is empty."
        expect(form.locator(".bp-step")).to_be_empty()
        form.locator("[name=w2]").fill("1 −1/2\n0 2")
        form.get_by_role("button", name="Copy link").click()
        link = tab.evaluate("navigator.clipboard.readText()")

    with visit(browser, link) as tab:
        expect(tab.locator("[name=w2]")).to_have_value("1 −1/2\n0 2")
        expect(tab.locator("[name=offsets]")).to_have_value("none")
        assert not [url for url in tab.asked if runtime.FOLDER in url]
        tab.locator("[name=eta]").fill("3")
        tab.reload()
        expect(tab.locator("[name=eta]")).to_have_value("3")

        # Another's link is only text in the boxes, and the reader's own numbers can come back.
        code = "<img src=x>print(1)"
        tab.goto(f"{link}&".replace("#", f"#{urlencode({'x': code})}&"))
        expect(tab.locator("[name=x]")).to_have_value(code)
        form = tab.locator(".bp-calculator")
        assert "“<img” is not a number" in check(form)[1]
        form.get_by_role("button", name="Bring back").click()
        expect(tab.locator("[name=eta]")).to_have_value("3")
