"""An explorer in a notebook is three outputs: the picture, the controls and the text.

Widgets die with their kernel. So the picture and the text are ordinary outputs, which are
updated in place, saved with the notebook and exported with it.
"""

from base64 import b64encode
from collections.abc import Mapping
from html import escape
from typing import Any, NamedTuple
from uuid import uuid4

import ipywidgets as widgets
from IPython.display import display

from bpkit._support.notation import NO_MATHS
from bpkit._support.words import language, translate
from bpkit.sliders.camera import DENSITY, Shot
from bpkit.sliders.text import html

# The first rule hides the error that stands in for dead controls. The second hides the settings
# while there are live controls to show them.
_STYLE = """<style>
.jp-OutputArea-child:has(+ * .bp-text):not(:has(.bp-live, img)) { display: none; }
.jp-OutputArea-child:has(.bp-live) + * .bp-settings { display: none; }
div.bp-text { display: flex; flex-wrap: wrap; gap: 0.4em 1.5em; align-items: start; }
div.bp-text p { width: 100%; margin: 0; white-space: pre-wrap; }
div.bp-text table { width: auto; margin: 0; table-layout: auto; font-size: inherit; }
div.bp-text table td { padding: 0.1em 0.5em; white-space: pre; }
div.bp-text table td:first-child { text-align: left; }
div.bp-text mark { padding: 0; background: #ffe3a3; color: #222; }
</style>"""


class Frame(NamedTuple):
    """What is shown at one setting. ``width`` is in CSS pixels, and ``text`` is HTML."""

    jpeg: bytes
    width: int
    text: str

    @classmethod
    def of(cls, shot: Shot) -> "Frame":
        jpeg = shot.file("jpeg", quality=92, subsampling=0)  # far quicker to make than a PNG
        text = "".join(html(block, language()) for block in shot.text)
        return cls(jpeg, shot.picture.width // DENSITY, text)


class Outputs:
    """Shows frames, each with the settings at which it was drawn."""

    def __init__(self, alt: str) -> None:
        self._alt = translate(alt)
        self._id: str | None = None

    def open(self, frame: Frame, settings: Mapping[str, str], controls: widgets.Widget) -> None:
        self._id = self._id or uuid4().hex
        # Written out, because ipywidgets 7 has no method that gives it.
        view = {"version_major": 2, "version_minor": 0, "model_id": controls.model_id}
        self._picture(frame)
        display({"application/vnd.jupyter.widget-view+json": view, "text/plain": ""}, raw=True)
        self._text(frame, settings)

    def update(self, frame: Frame, settings: Mapping[str, str]) -> None:
        if self._id:
            self._picture(frame, update=True)
            self._text(frame, settings, update=True)

    def _picture(self, frame: Frame, **options: Any) -> None:
        data = {"image/jpeg": b64encode(frame.jpeg).decode(), "text/plain": self._alt}
        metadata = {"image/jpeg": {"width": frame.width, "alt": self._alt}}
        display(data, raw=True, metadata=metadata, display_id=f"{self._id}-picture", **options)

    def _text(self, frame: Frame, settings: Mapping[str, str], **options: Any) -> None:
        chosen = ", ".join(f"{name} = {value}" for name, value in settings.items())
        note = translate("Run the cell to get the sliders.")
        line = f'<p class="bp-settings"><i>{escape(chosen)}</i><span> · {note}</span></p>'
        page = (
            f'{_STYLE}<span role="img" aria-label="{escape(self._alt)}"></span>'
            f'<div class="bp-text {NO_MATHS}" style="max-width: {frame.width}px">'
            f"{line}{frame.text}</div>"
        )
        data = {"text/html": page, "text/plain": chosen}
        display(data, raw=True, display_id=f"{self._id}-text", **options)
