"""Sphinx extension: turn the frames in a cell's output into files, and a figure with controls."""

import hashlib
import json
import re
from base64 import b64decode
from functools import partial
from html import escape
from itertools import cycle
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.osutil import relative_uri

from bpkit._support.notation import NO_MATHS, with_subscripts
from bpkit._support.words import Words, translate
from bpkit.sliders.controls import Control, caption
from bpkit.sliders.text import Block, html
from tools import frames

FOLDER = "_frames"


def site_root(app: Sphinx) -> Path:
    """The Chinese edition is built into zh/ inside the English one, and shares its frames."""
    return app.outdir.parent if app.outdir.name == "zh" else Path(app.outdir)


def outputs(doctree: nodes.document) -> list[nodes.raw]:
    return [raw for raw in doctree.findall(nodes.raw) if raw.astext().startswith(frames.OPEN)]


def opening(record: dict[str, Any]) -> int:
    """The number of the frame that an explorer starts on."""
    number = 0
    for c in record["controls"]:
        number = number * len(c.texts) + c.start
    return number


def write_explorers(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """Replace each explorer's output on one page. Only HTML builders are left with any."""
    for number, raw in enumerate(outputs(doctree), 1):
        record = frames.read(raw.astext())
        root = site_root(app)
        names = [save(b64decode(picture), root / FOLDER) for picture in record["pictures"]]
        page = (app.outdir / app.builder.get_target_uri(docname)).relative_to(root).as_posix()
        image = cell_metadata(raw).get("mystnb", {}).get("image", {})
        # A figure's own name outlives edits to the page; Sphinx's id1, id2, ... do not.
        if not (isinstance(raw.parent, nodes.figure) and raw.parent["names"]):
            raw.parent["ids"].insert(0, f"explorer-{number}")
        markup = explorer(
            record | {"alt": image.get("alt", record["alt"])},
            key=raw.parent["ids"][0],
            folder=relative_uri(page, FOLDER + "/"),
            pictures=[names[i] for i in record["frames"]],
            language=app.config.language,
        )
        raw.parent.replace(raw, nodes.raw("", markup, format="html"))  # without its classes


def save(picture: bytes, folder: Path) -> str:
    """Write a frame under a name made from its content, so that no cache can serve a stale one."""
    name = hashlib.sha256(picture).hexdigest()[:12]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{name}.webp").write_bytes(picture)
    return name


def cell_metadata(node: nodes.Element) -> dict[str, Any]:
    while "cell_metadata" not in node:
        node = node.parent
    return node["cell_metadata"]


def explorer(
    record: dict[str, Any], key: str, folder: str, pictures: list[str], language: str
) -> str:
    """The HTML of one explorer, showing its opening frame. explorer.js brings it to life."""
    controls, start, word = record["controls"], opening(record), partial(translate, into=language)
    play = (
        f'<button type="button" class="bp-play" data-play="{word("Play")}" '
        f'data-pause="{word("Pause")}">{word("Play")}</button>'
    )
    blocks = [html(block, language) for block in record["blocks"]]
    texts = {"blocks": blocks, "frames": record["texts"]}
    data = json.dumps(texts, ensure_ascii=False, separators=(",", ":")).replace("</", "<\\/")
    return f"""\
<div class="bp-explorer {NO_MATHS}" data-key="{escape(key)}" data-folder="{escape(folder)}" \
data-frames="{" ".join(pictures)}" style="--width: {record["width"]}; --height: {record["height"]}">
<img class="bp-frame dark-light" src="{escape(folder)}{pictures[start]}.webp" \
alt="{escape(record["alt"])}" width="{record["width"]}" height="{record["height"]}" loading="lazy">
<form class="bp-controls" autocomplete="off">
{"".join(control(c, key, language) for c in controls)}\
<div class="bp-buttons"><span class="bp-status" role="status" \
data-lost="{word("This picture did not load.")}"></span>
{play if any(c.play for c in controls) else ""}
<button type="reset" class="bp-reset">{word("Reset")}</button></div>
</form>
<div class="bp-text" aria-live="polite">{"".join(blocks[i] for i in record["texts"][start])}</div>
<script type="application/json">{data}</script>
</div>
"""


def control(c: Control, key: str, language: str) -> str:
    """One labelled menu or slider. Its value is an index into its texts.

    The address has the English texts in both editions, and the reader sees their translations.
    """
    shown, id_ = [translate(text, language) for text in c.texts], escape(f"{key}--{c.name}")
    label = f'<label for="{id_}">{escape(caption(c.name, language))}</label>'
    common = f'id="{id_}" data-name="{escape(c.name)}" data-texts="{escape(json.dumps(c.texts))}"'
    if c.menu:
        options = "".join(
            f'<option value="{i}"{" selected" * (i == c.start)}>{escape(text)}</option>'
            for i, text in enumerate(shown)
        )
        return f"{label}<select {common}>{options}</select>\n"
    film = f' data-pace="{c.pace * 1000:.0f}"' if c.play else ""
    # The slider announces its own value. The room for the longest keeps the track from moving.
    return (
        f'{label}<input type="range" {common} data-shown="{escape(json.dumps(shown))}" min="0" '
        f'max="{len(shown) - 1}" value="{c.start}"{film}><span class="bp-value" aria-hidden="true" '
        f'data-longest="{escape(max(shown, key=len))}">{escape(shown[c.start])}</span>\n'
    )


class TextOnPaper(SphinxPostTransform):
    """Print the opening frame's text after its figure."""

    default_priority = 3  # before MyST-NB keeps only the PNG of each output
    formats = ("latex",)

    def run(self, **_: Any) -> None:
        for raw in outputs(self.document):
            record, output = frames.read(raw.astext()), raw.parent.parent
            if isinstance(output.parent, nodes.figure):
                output = output.parent
            text = [self.printed(record["blocks"][i]) for i in record["texts"][opening(record)]]
            output.parent.insert(output.parent.index(output) + 1, text)

    def printed(self, block: Block) -> nodes.Element:
        if isinstance(block, Words):
            text = block.say(self.config.language).replace("  ", "\N{NO-BREAK SPACE}" * 2)
            parts = with_subscripts(text, "\0", "\0").split("\0")  # the font lacks some
            line = [
                kind("", part) for kind, part in zip(cycle([nodes.inline, nodes.subscript]), parts)
            ]
            return nodes.paragraph(
                "", "", *([nodes.strong("", "", *line)] if block.marked else line)
            )
        columns = max(map(len, block))
        full = [[*row, *[Words("", "")] * (columns - len(row))] for row in block]
        rows = [nodes.row("", *(nodes.entry("", self.printed(c)) for c in row)) for row in full]
        widths = [nodes.colspec(colwidth=1) for _ in range(columns)]
        return nodes.table("", nodes.tgroup("", *widths, nodes.tbody("", *rows), cols=columns))


def remove_unused(site: Path) -> None:
    """Delete the frames of earlier builds that no page of either edition still shows."""
    used = set()
    for page in site.rglob("*.html"):
        for names in re.findall(r'data-frames="([^"]*)"', page.read_text("utf-8")):
            used.update(names.split())
    for file in (site / FOLDER).glob("*.webp"):
        if file.stem not in used:
            file.unlink()


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_post_transform(TextOnPaper)
    app.connect("doctree-resolved", write_explorers)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
