"""bp.explore for a page with no kernel: every frame is drawn in advance, in the cell's output."""

import json
import math
import multiprocessing
import os
import sys
from base64 import b64encode
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict
from functools import partial
from itertools import product
from typing import Any

import cloudpickle

import bpkit
from bpkit._support.words import Words
from bpkit.sliders import ALT
from bpkit.sliders.camera import DENSITY, Camera, Shot
from bpkit.sliders.controls import Control, Position, read_controls, read_typed, settings
from bpkit.sliders.text import Block

MAX_FRAMES = 600

# The explorer_frames extension looks for this element, and writes its frames out as files.
OPEN, CLOSE = '<script type="application/vnd.bpkit.frames+json">', "</script>"

Frame = tuple[bytes, tuple[Block, ...]]  # a WebP file, and the text beside it

_camera: Camera  # each worker process has its own


def install(every: bool) -> None:
    """In a kernel that runs a page: put `Frames` in the place of ``bp.explore``."""
    vars(bpkit)["explore"] = partial(Frames, every=every)


class Frames:
    """An explorer for the site. Without ``every``, the starting frame stands in for them all."""

    def __init__(
        self,
        draw: Callable[..., object],
        sliders: Mapping[str, Iterable[Any]],
        alt: str = ALT,
        play: str | None = None,
        typed: Sequence[str] = (),
        every: bool = True,
    ) -> None:
        controls = read_controls(draw, sliders, play)
        read_typed(draw, typed, controls)  # the site has no boxes, but a mistake should show
        sizes = [len(control.values) for control in controls]
        if math.prod(sizes) > MAX_FRAMES:
            raise ValueError(
                f"These sliders make {' × '.join(map(str, sizes))} = {math.prod(sizes)} frames, "
                f"and the limit is {MAX_FRAMES}. Use fewer values, or split the explorer in two."
            )
        camera = Camera(draw)
        start = camera.shoot(settings(controls, tuple(control.start for control in controls)))
        frames = _shoot_all(camera, controls) if every else [_frame(start)] * math.prod(sizes)
        pictures = _numbered(picture for picture, _ in frames)
        blocks = _numbered(block for _, text in frames for block in text)
        self.png = start.file("png", dpi=(200, 200))
        self.record = {
            "alt": alt,
            "width": start.picture.width // DENSITY,
            "height": start.picture.height // DENSITY,
            "controls": [asdict(control) for control in controls],
            "pictures": [b64encode(picture).decode() for picture in pictures],
            "blocks": list(blocks),
            # For each frame, its picture and its blocks of text. The last control varies fastest.
            "frames": [pictures[picture] for picture, _ in frames],
            "texts": [[blocks[block] for block in text] for _, text in frames],
        }

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        record = json.dumps(self.record, default=asdict).replace("<", "\\u003c")
        return {
            "text/html": OPEN + record + CLOSE,
            "image/png": b64encode(self.png).decode(),
            "text/plain": self.record["alt"],
        }


def read(html: str) -> dict[str, Any]:
    """The record that `Frames` put in a cell's output."""
    record = json.loads(
        html.removeprefix(OPEN).removesuffix(CLOSE),
        object_hook=lambda fields: Words(**fields) if "marked" in fields else fields,
    )
    return record | {"controls": [Control(**fields) for fields in record["controls"]]}


def _numbered(things: Iterable[Any]) -> dict[Any, int]:
    """Each distinct thing once, with a number."""
    return {thing: i for i, thing in enumerate(dict.fromkeys(things))}


def _shoot_all(camera: Camera, controls: list[Control]) -> list[Frame]:
    grid = list(product(*(range(len(control.values)) for control in controls)))

    # The frames of one film go to one worker, so that it can train once and remember the run.
    def film(position: Position) -> list[int]:
        return [i for control, i in zip(controls, position, strict=True) if not control.play]

    order = sorted(grid, key=film)
    workers = min(os.cpu_count() or 1, 8)
    length = next((len(c.values) for c in controls if c.play), len(controls[-1].values))
    # A fork starts with the imports and compiled loops in place, but is safe only on Linux.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    copy = cloudpickle.dumps(camera.draw), camera.inches  # a worker must open its own fonts
    with ProcessPoolExecutor(workers, context, _start, copy) as pool:
        jobs = [settings(controls, position) for position in order]
        shots = pool.map(_shoot, jobs, chunksize=min(length, math.ceil(len(grid) / workers)))
        frames = dict(zip(order, shots, strict=True))
    return [frames[position] for position in grid]


def _start(draw: bytes, inches: tuple[float, float] | None) -> None:
    global _camera
    _camera = Camera(cloudpickle.loads(draw), inches)


def _shoot(settings: dict[str, Any]) -> Frame:
    try:
        return _frame(_camera.shoot(settings))
    except Exception as error:
        error.add_note(f"while drawing the frame {settings}")
        raise


def _frame(shot: Shot) -> Frame:
    return shot.file("webp", quality=80, method=2), shot.text
