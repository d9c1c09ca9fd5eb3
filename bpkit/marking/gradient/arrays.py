"""Find a student's arrays and their gradients, however they are held, and write to them."""

from collections.abc import Iterable, Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from bpkit._support.inputs import Array
from bpkit._support.words import Words
from bpkit.marking.report import Remark
from bpkit.marking.running import describe, fitted, numbers

SECTION = "worked-step#sec-worked-gradient"
_KEYS = ["{}", "d{}", "d_{}", "grad_{}", "grad{}", "{}_grad", "nabla_{}", "g{}"]

_NOT_ARRAYS = Words(
    "{name} is {kind}, which cannot be nudged. Pass your own arrays, in a list or a dict.",
    "{name} 是 {kind}，无法对它做微小扰动。请把你自己的数组放在列表或字典里传入。",
)
_NOT_FLOATS = Words(
    "{name} holds {kind}, so it cannot be nudged, or trained in place. Make it with dtype=float.",
    "{name} 的类型是 {kind}，既不能做微小扰动，也不能原地训练。创建它时请用 dtype=float。",
)
_LOCKED = Words(
    "{name} is read-only, so it cannot be nudged. Let your network use a .copy() of it.",
    "{name} 是只读的，无法做微小扰动。请让网络使用它的 .copy()。",
)
_NO_GRADIENT = Words(
    "No gradient was found for {name}. Lay the gradients out like the parameters, with the same "
    "keys or in the same order.",
    "没有找到 {name} 的梯度。梯度的组织方式要与参数一致：键相同，或顺序相同。",
)


class Unusable(Exception):
    """The check cannot go on, for the reason in `remark`."""

    def __init__(self, words: Words, quote: str = "") -> None:
        self.remark = Remark(words, SECTION, quote=quote)


@dataclass
class Parameter:
    """One of the student's arrays, which is ``holder[key]``, and the gradient that they give."""

    name: str
    holder: Any
    key: Any
    given: Array  # in the student's own shape
    shared: Array | None = None  # the sum of all that is given, if the array is listed twice

    def __post_init__(self) -> None:
        self.original = deepcopy(self.holder[self.key])
        self.start = np.array(self.original, float)
        self.gradient = fitted(self.given, self.start.shape)  # None if the shapes do not fit
        # What counts as a large change. A matrix may be small because its inputs are large.
        matrix = self.start.ndim > 1 and self.start.size > len(self.start) > 1
        self.scale = float(np.sqrt(np.mean(self.start**2)) or 1) if matrix else 1.0

    def read(self) -> Array:
        return np.array(self.holder[self.key], float)

    def write(self, values: Any) -> None:
        _write(self.holder, self.key, values)


def _write(holder: Any, key: Any, values: Any) -> None:
    """Change numbers in place, so that every name for the array or list sees the change."""
    target = holder[key]
    if isinstance(target, np.ndarray):
        writeable, target.flags.writeable = target.flags.writeable, True
        target[...] = values
        target.flags.writeable = writeable
    elif isinstance(target, list):
        for k, value in enumerate(values):
            _write(target, k, value)
    else:
        holder[key] = values.item() if isinstance(values, np.ndarray) else values


def paired(parameters: Any, gradients: Any) -> list[Parameter]:
    """Each array in `parameters`, with its part of `gradients`."""
    found = [p for p in _walk("parameters", [parameters], 0, gradients, top=True) if p.start.size]
    if not found:
        raise Unusable(_NOT_ARRAYS.fill(name="parameters", kind=Words("empty", "空的")))
    for array in found:
        shares = [share for other in found if (share := _share(array, other)) is not None]
        array.shared = np.sum(shares, axis=0) if len(shares) > 1 else None
    return found


def narrow(holder: Any) -> Iterator[tuple[Any, Any]]:
    """Each list or dict, and key, that holds an array of fewer digits than float64."""
    for key in _titles(holder) if isinstance(holder, Mapping | list | tuple) else ():
        if not isinstance(value := holder[key], np.ndarray):
            yield from narrow(value)
        elif value.dtype in (np.float16, np.float32) and isinstance(holder, dict | list):
            yield holder, key


def _share(array: Parameter, other: Parameter) -> Array | None:
    """The gradient given for `other`, if that is `array` again, or its transpose."""
    a, b = array.holder[array.key], other.holder[other.key]
    if isinstance(a, np.ndarray) and isinstance(b, np.ndarray) and other.gradient is not None:
        for view, share in (b, other.gradient), (b.T, other.gradient.T):
            if (a.ctypes.data, a.shape, a.strides) == (view.ctypes.data, view.shape, view.strides):
                return share
    return None


def _walk(
    name: str, holder: Any, key: Any, gradient: Any, top: bool = False
) -> Iterator[Parameter]:
    value, gradient = _plain(holder[key]), _plain(gradient)
    if isinstance(value, np.ndarray):
        _require_floats(name, value)
        holder, key = [value], 0
    elif isinstance(value, Real) and (top or isinstance(holder, tuple)):
        raise Unusable(_NOT_ARRAYS.fill(name=name, kind=describe(value)))
    elif not isinstance(value, Real) and not _is_table(value, top):
        if not isinstance(value, Mapping | list | tuple):
            raise Unusable(_NOT_ARRAYS.fill(name=name, kind=describe(value)))
        for place, (inner, title) in enumerate(_titles(value).items()):
            full = f"{name}[{inner}]" if title is None else title if top else f"{name}.{title}"
            yield from _walk(full, value, inner, _part(gradient, place, title, len(value), full))
        return
    if (given := numbers(gradient)) is None:
        raise Unusable(_NO_GRADIENT.fill(name=name))
    yield Parameter(name, holder, key, given)


def _plain(value: Any) -> Any:
    """A list, in place of a generator or a dict's values."""
    listable = isinstance(value, Iterator) or type(value) is type({}.values())
    return list(value) if listable else value


def _is_table(value: Any, top: bool) -> bool:
    """Is this a vector or matrix written as lists? The outermost list is a list of such things."""

    def plain(part: Any) -> bool:
        return isinstance(part, Real) or (isinstance(part, list) and all(map(plain, part)))

    if not (isinstance(value, list) and plain(value)) or (array := numbers(value)) is None:
        return False
    return not top or array.ndim == 1


def _titles(value: Any) -> dict[Any, str | None]:
    """The keys of a container, and the name that each has, if any."""
    if isinstance(value, Mapping):
        return {key: str(key) for key in value}
    names: Iterable[str | None] = getattr(value, "_fields", [None] * len(value))
    return dict(enumerate(names))


def _part(gradients: Any, place: int, title: str | None, count: int, name: str) -> Any:
    """One parameter's gradient: by name if both have names, and otherwise by place."""
    if isinstance(gradients, Mapping | list | tuple | np.ndarray) and np.iterable(gradients):
        keys = _titles(gradients)
        named = {its_title: key for key, its_title in keys.items() if its_title}
        if title is not None and named:
            for form in _KEYS:
                if form.format(title) in named:
                    return gradients[named[form.format(title)]]
        elif len(keys) == count:
            return gradients[list(keys)[place]]
    raise Unusable(_NO_GRADIENT.fill(name=name))


def _require_floats(name: str, array: np.ndarray) -> None:
    if array.dtype.kind != "f":
        raise Unusable(_NOT_FLOATS.fill(name=name, kind=array.dtype))
    if not array.flags.writeable:
        try:
            array.flags.writeable = True
        except ValueError:
            raise Unusable(_LOCKED.fill(name=name)) from None
        array.flags.writeable = False
