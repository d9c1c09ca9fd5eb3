"""An explorer with a kernel behind it: stock ipywidgets, and the drawing function called live."""

import asyncio
import time
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from html import escape
from typing import Any

import ipywidgets as widgets

from bpkit._support.notation import NO_MATHS
from bpkit._support.words import translate
from bpkit.sliders.camera import Camera
from bpkit.sliders.controls import Control, Position, caption, parse, settings
from bpkit.sliders.outputs import Frame, Outputs

REMEMBERED = 256  # pictures, of about 100 KB each
IDLE_SECONDS = 0.03  # lets a picture reach the browser before the kernel draws ahead
SLOW_SECONDS = 0.5  # a slower picture is not drawn ahead: a wrong guess would hold the reader up

# The stock readout cuts long values off.
READOUT = """\
<style>
.bp-live .widget-readout {{ max-width: none; text-align: left; }}
.bp-live.bp-room-{room} .widget-readout {{ min-width: {room}ch; }}
</style>"""


class Live:
    """The widgets of one explorer. ``inputs`` has each slider, menu and text box by name.

    A move only notes that the picture is out of date. The drawing is done on the kernel's own
    loop, at whatever the controls say by then, so a fast drag leaves no backlog. It also keeps
    matplotlib off the second thread on which JupyterLab delivers moves while a cell runs.
    """

    def __init__(
        self, draw: Callable[..., object], controls: list[Control], boxes: dict[str, str], alt: str
    ) -> None:
        self._camera, self._controls, self._boxes = Camera(draw), controls, boxes
        self._frame = lru_cache(REMEMBERED)(self._shoot)
        self._seconds = 0.0  # that the last picture took
        self._turn = 0  # counts changes; work planned in an earlier turn is dropped
        self._loop: asyncio.AbstractEventLoop | None = None
        with suppress(RuntimeError):  # a plain script has no loop, and draws at once
            self._loop = asyncio.get_running_loop()

        self._shown = tuple(control.start for control in controls)
        self._typed = tuple(boxes.values())
        self._film_moved = False
        self._outputs = Outputs(alt)
        self.frame = self._frame(self._shown, self._typed)
        self.message = widgets.HTML()
        self.inputs = {control.name: _input(control) for control in controls}
        for name, text in boxes.items():
            self.inputs[name] = widgets.Text(text, continuous_update=False)
        width = 1 + max(_width(caption(name)) for name in self.inputs)
        for name, widget in self.inputs.items():
            widget.description = caption(name)
            widget.style.description_width = f"{width}ch"
            widget.layout = {"width": "auto"}
            widget.observe(self._changed, "value")

        self.play = widgets.ToggleButton(description=translate("Play"))
        self.play.observe(self._toggled, "value")
        self.reset = widgets.Button(description=translate("Reset"))
        self.reset.on_click(self._reset)
        buttons = [self.play] * any(control.play for control in controls) + [self.reset]
        room = 1 + max(
            (_width(translate(t)) for c in controls if not c.menu for t in c.texts), default=0
        )
        style = widgets.HTML(READOUT.format(room=room), layout={"display": "none"})
        self.widget = widgets.VBox(
            [style, *self.inputs.values(), widgets.HBox(buttons), self.message],
            layout={"max_width": f"{self.frame.width}px"},
        )
        for name in "bp-live", f"bp-room-{room}", *NO_MATHS.split():
            self.widget.add_class(name)

    def _ipython_display_(self) -> None:
        self._outputs.open(self.frame, self._chosen(), self.widget)

    def _chosen(self) -> dict[str, str]:
        """The settings of the frame that is shown, as the reader sees them."""
        moved = zip(self._controls, self._shown, strict=True)
        chosen = {control.name: translate(control.texts[i]) for control, i in moved}
        for (name, start), text in zip(self._boxes.items(), self._typed, strict=True):
            if text != start:
                chosen[name] = text
        return {caption(name): text for name, text in chosen.items()}

    def _shoot(self, position: Position, texts: tuple[str, ...]) -> Frame:
        typed = {name: parse(name, text) for name, text in zip(self._boxes, texts, strict=True)}
        began = time.perf_counter()
        shot = self._camera.shoot(settings(self._controls, position) | typed)
        self._seconds = time.perf_counter() - began
        return Frame.of(shot)

    def _later(self, seconds: float, work: Callable[..., None], turn: int, *args: Any) -> None:
        """Do ``work`` on the kernel's loop, unless the reader has changed something by then."""

        def unless_stale() -> None:
            if turn == self._turn:
                work(turn, *args)

        if self._loop:
            self._loop.call_soon_threadsafe(self._loop.call_later, seconds, unless_stale)

    def _changed(self, change: Any = None) -> None:
        if change and any(c.play and self.inputs[c.name] is change.owner for c in self._controls):
            self._film_moved = True
        self._turn += 1
        if self._loop:
            self._later(0, self._show, self._turn)
        else:
            self._show(self._turn)

    def _show(self, turn: int) -> None:
        position = tuple(self.inputs[control.name].index for control in self._controls)
        texts = tuple(self.inputs[name].value for name in self._boxes)
        try:
            self.frame = self._frame(position, texts)
        except Exception as error:  # raised from here, it would reach only JupyterLab's log
            reason = str(error) if isinstance(error, ValueError) else repr(error)
            headline = translate("Not redrawn.")
            self.message.value = f'<p role="alert"><b>{headline}</b> {escape(reason)}</p>'
            self.play.value = False
            return
        self.message.value = ""
        self._later(IDLE_SECONDS, self._draw_ahead, turn, self._ahead(self._shown, position), texts)
        self._shown, self._typed = position, texts
        self._outputs.update(self.frame, self._chosen())
        if self.play.value:
            self._later(self._film().pace, self._advance, turn)

    def _ahead(self, before: Position, now: Position) -> Iterator[Position]:
        """Where the reader is likely to go next: further the same way, or one step back."""
        for k, control in enumerate(self._controls):
            if now[k] != before[k]:
                way = 1 if now[k] > before[k] else -1
                for i in (now[k] + way, now[k] + 2 * way, now[k] + 3 * way, now[k] - way):
                    if 0 <= i < len(control.values):
                        yield (*now[:k], i, *now[k + 1 :])

    def _draw_ahead(self, turn: int, positions: Iterator[Position], texts: tuple[str, ...]) -> None:
        if self._seconds < SLOW_SECONDS and (position := next(positions, None)):
            with suppress(Exception):  # it is reported if the reader does go there
                self._frame(position, texts)
            self._later(IDLE_SECONDS / 10, self._draw_ahead, turn, positions, texts)

    def _film(self) -> Control:
        return next(control for control in self._controls if control.play)

    def _toggled(self, _: object) -> None:
        self.play.description = translate("Pause" if self.play.value else "Play")
        if self.play.value:
            film = self.inputs[self._film().name]
            # Until the reader moves it, the slider only marks a good frame to open on.
            onward = self._film_moved or film.index == 0
            film.index = (film.index + 1) % len(film.options) if onward else 0

    def _advance(self, _: int) -> None:
        film = self.inputs[self._film().name]
        if self.play.value and film.index + 1 < len(film.options):
            film.index += 1
        else:
            self.play.value = False

    def _reset(self, _: object) -> None:
        self.play.value = False
        for control in self._controls:
            self.inputs[control.name].index = control.start
        for name, text in self._boxes.items():
            self.inputs[name].value = text
        self._film_moved = False


def _input(control: Control) -> widgets.Widget:
    kind = widgets.Dropdown if control.menu else widgets.SelectionSlider
    options = [(translate(text), text) for text in control.texts]
    return kind(options=options, value=control.texts[control.start])


def _width(text: str) -> int:
    """In letters. A Chinese character is as wide as two."""
    return sum(1 + (unicodedata.east_asian_width(character) == "W") for character in text)
