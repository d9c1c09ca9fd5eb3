"""Measure the slopes of a student's loss, and know how far each measurement can be trusted.

The slopes to the left and to the right of a point differ by the loss's curvature, and at a corner
by its jump. Half their gap, with the loss's own rounding, is the doubt in a central difference.
We try larger and smaller nudges until the doubt is small, and blame only what lies beyond it.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple, Self

import numpy as np

from bpkit._support.inputs import Array
from bpkit._support.words import Words
from bpkit.marking.gradient.arrays import Parameter, Unusable
from bpkit.marking.running import describe, fitted, probe, quote

_STOPPED = Words("Your loss stopped:", "你的损失函数出错了：")
_NOT_A_NUMBER = Words(
    "Your loss returned {what}. It must return one finite number, such as the mean over the batch.",
    "你的损失函数返回了 {what}。它应返回一个有限的数，例如整批样例上的平均值。",
)
_RANDOM = Words(
    "Your loss gives a different number at each call. Fix its batch, and switch off dropout or "
    "give it the same mask as in the backward pass.",
    "你的损失函数每次调用的结果都不同。请固定所用的样例，并关闭 dropout，"
    "或让它使用与逆向传播时相同的掩码。",
)
_TRAINS = Words(
    "Your loss changes {name}. It must only compute the loss, with no update.",
    "你的损失函数改动了 {name}。它只应计算损失，不应更新参数。",
)


class Slope(NamedTuple):
    """The measured slope along one direction, in which only the flat indices `at` move."""

    at: Any
    direction: Array
    value: float
    doubt: float
    tolerance: float  # what a right gradient may be out by, besides the doubt
    gap: float  # between the slopes on the two sides; in a survey, only what a corner causes

    def of(self, gradient: Array) -> float:
        """What `gradient` says that this slope is."""
        return float(gradient.ravel()[self.at] @ self.direction)

    def allows(self, gradient: Array) -> bool:
        return abs(self.of(gradient) - self.value) <= self.doubt + self.tolerance

    def side_nearest(self, gradient: Array) -> "Slope":
        """At a corner, BP takes the slope on one side, or their mean: not just any in between."""
        half = self.gap / 2 if np.isfinite(self.gap) else 0
        sides = self.value - half, self.value, self.value + half
        value = min(sides, key=lambda side: abs(side - self.of(gradient)))
        return self._replace(value=value, doubt=self.doubt - half, gap=0)

    @property
    def telling(self) -> bool:
        """Would a wrong sign or factor have shown?"""
        return abs(self.value) > 2 * self.doubt


class Gauge:
    """Measures slopes inside a ``with`` block, and leaves the arrays as it found them."""

    def __init__(self, loss: Callable[[], Any], arrays: list[Parameter], share: float) -> None:
        """`share` is the least relative error to allow."""
        self._loss, self._arrays, self._share = loss, arrays, share

    def __enter__(self) -> Self:
        try:
            self._calibrate()
        except BaseException:
            self._restore()
            raise
        return self

    def __exit__(self, kind: Any, *_: Any) -> None:
        self._restore()
        if kind is None:  # whatever the forward pass stores should belong to the true parameters
            probe(self._loss)

    def _restore(self) -> None:
        for array in self._arrays:
            array.write(array.original)

    def _call(self) -> float:
        result, error = probe(self._loss)
        if error:
            raise Unusable(_STOPPED, quote(error)) from error
        if isinstance(result, tuple) and result:  # (loss, gradients) is a common habit
            result = result[0]
        value = fitted(result, ())
        if value is None:
            raise Unusable(_NOT_A_NUMBER.fill(what=describe(result)))
        return float(value)

    def _calibrate(self) -> None:
        """Find the loss, and its rounding error: the roughness of a very short stretch of it."""
        self._centre = centre = self._call()
        if not np.isfinite(centre):
            raise Unusable(_NOT_A_NUMBER.fill(what=centre))
        for array in self._arrays:
            if not np.array_equal(array.read(), array.start, equal_nan=True):
                raise Unusable(_TRAINS.fill(name=array.name))
        if not np.allclose([self._call() for _ in range(3)], centre, rtol=3e-7, atol=0):
            raise Unusable(_RANDOM)
        rng, values = np.random.default_rng(0), []
        directions = [rng.normal(size=array.start.shape) * array.start for array in self._arrays]
        for k in range(1, 11):
            for array, direction in zip(self._arrays, directions, strict=True):
                array.write(array.start + k * 1e-6 * direction)
            values.append(self._call())
        self._restore()
        kinds = [np.result_type(np.asarray(array.original), 1.0) for array in self._arrays]
        if len(set(values)) > 1 and np.array_equal(np.array(values, np.float32), values):
            kinds.append(np.dtype(np.float32))
        size, epsilon = abs(centre) or 1.0, max(float(np.finfo(kind).eps) for kind in kinds)
        self._noise = float(np.fmax(epsilon * size, np.median(np.abs(np.diff(values, 3)))))
        self._nudge = min(self._noise / size, 1e-4) ** 0.4  # 5e-7 in float64, 2e-3 in float32
        self._share = max(self._share, 5 * self._nudge)

    def hides(self, arrays: list[Parameter]) -> bool:
        """These arrays show no slope. Might that be down to a copy, or to float32's rounding?"""
        if any(self._ignores([array], np.nan) for array in arrays):
            return True
        # Before a ReLU layer that is off for every example, the slopes truly are zero.
        dead = not any(a.given.any() for a in arrays) and any(a.start.any() for a in arrays)
        return self._nudge > 1e-4 and not (dead and self._ignores(arrays, 64))

    def _ignores(self, arrays: list[Parameter], factor: float) -> bool:
        """Is the loss the same when these arrays are multiplied by `factor`?"""
        for array in arrays:
            array.write(array.start * factor)
        result, _ = probe(self._call)
        self._restore()
        return bool(result == self._centre)

    def survey(self, array: Parameter, most: int, rng: np.random.Generator) -> list[Slope]:
        """Slopes for up to `most` entries, and for the array as a whole."""
        n = array.start.size
        claimed = np.zeros(n) if array.gradient is None else np.nan_to_num(array.gradient.ravel())
        entries, spread = np.arange(n), [claimed]  # along the gradient, small slopes add up
        if n > most:
            largest = np.argsort(-np.abs(claimed))[: most // 2]
            entries = np.union1d(largest, rng.choice(n, most - len(largest), replace=False))
            spread += list(rng.normal(size=(2, n)))
        spread = [way / np.linalg.norm(way) for way in spread if n > 1 and way.any()]
        ways = [([entry], np.ones(1)) for entry in entries] + [(slice(None), way) for way in spread]
        typical = float(np.sqrt(np.mean(claimed**2)))
        slopes = [self._slope(array, at, way, claimed, typical) for at, way in ways]
        array.write(array.original)
        # When many entries leave a corner at once, neither side is the one that BP takes.
        return [s for s in slopes if len(s.direction) == 1 or not s.gap or array.start.all()]

    def _slope(
        self, array: Parameter, at: Any, way: Array, claimed: Array, typical: float
    ) -> Slope:
        """One nudge if it clearly bears out `claimed`, and otherwise the best of several."""

        def measure(h: float) -> Slope:
            return self._measure(array, at, way, h, typical)

        size = max(array.scale, np.abs(array.start.ravel()[at]).max())
        small = large = self._nudge * size
        first = measure(small)
        agrees = abs(first.of(claimed) - first.value) <= first.tolerance
        if agrees and (first.doubt <= 10 * first.tolerance or first.value == first.gap == 0):
            return first._replace(gap=0)
        tries = [first]  # from the largest nudge to the smallest
        while large < 0.03 * size and tries[0].doubt > max(tries[0].tolerance, 2 * tries[0].gap):
            tries.insert(0, measure(large := large * 8))
        for _ in range(4):
            tries.append(measure(small := small / 8))
            best = min((_checked(*tries[k:]) for k in range(len(tries) - 1)), key=lambda s: s.doubt)
            finest = max(abs(best.of(claimed) - best.value), best.doubt, best.tolerance)
            if best.doubt <= self._share * abs(best.value) or 4 * self._noise / small > finest:
                break
        # Curvature fades with the nudge, and a corner does not.
        lasting = (b.gap for a, b in pairwise(tries) if a.gap / 2 < b.gap < 2 * a.gap)
        return best._replace(gap=min(best.gap, max(lasting, default=0)))

    def _measure(self, array: Parameter, at: Any, way: Array, h: float, typical: float) -> Slope:
        """One central difference."""
        losses, places = [], []
        for step in h, -h:
            values = array.start.flatten()
            values[at] += step * way
            array.write(values.reshape(array.start.shape))
            places.append(array.read().ravel()[at])  # float32 moves not quite as far as asked
            losses.append(self._call())
        value, gap = (losses[0] - losses[1]) / (2 * h), abs(sum(losses) - 2 * self._centre) / h
        if not np.isfinite(value):
            value, gap = 0.0, np.inf
        tolerance = self._share * max(abs(value), typical)
        direction = (places[0] - places[1]) / (2 * h)
        return Slope(at, direction, value, gap / 2 + 4 * self._noise / h, tolerance, gap)


def _checked(slope: Slope, *finer: Slope) -> Slope:
    """Corners or saturation on both sides can hide from the gap, but not from smaller nudges."""
    beyond = (abs(slope.value - other.value) - other.doubt for other in finer)
    return slope._replace(doubt=slope.doubt + max(abs(slope.value - finer[0].value), *beyond))
