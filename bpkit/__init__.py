"""Back-propagation in the notation of Zhou Zhihua's *Machine Learning*, section 5.3.

Read ``equations.py``, ``network.py`` and ``algorithm.py``, in that order: they are all of BP.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from bpkit import datasets, equations
from bpkit.checked import (
    backward,
    error,
    forward,
    gradient,
    numerical_gradient,
    sigmoid,
    sigmoid_derivative,
)
from bpkit.network import Network
from bpkit.training import DivergenceError, Run, train

if TYPE_CHECKING:
    from bpkit import explorers, plots
    from bpkit._support.listing import source
    from bpkit.marking.exercises import check, hint
    from bpkit.marking.gradient import check_gradient
    from bpkit.marking.step import check_step
    from bpkit.marking.worked import worked_step
    from bpkit.sliders import explore
    from bpkit.tables.estimators import BPClassifier, BPRegressor
    from bpkit.tables.reading import read_table

__version__ = "2.0.0"

__all__ = [
    "BPClassifier",
    "BPRegressor",
    "DivergenceError",
    "Network",
    "Run",
    "backward",
    "check",
    "check_gradient",
    "check_step",
    "datasets",
    "equations",
    "error",
    "explore",
    "explorers",
    "forward",
    "gradient",
    "hint",
    "numerical_gradient",
    "plots",
    "read_table",
    "sigmoid",
    "sigmoid_derivative",
    "source",
    "train",
    "worked_step",
]

# These need matplotlib, pandas or scikit-learn, which are slow to load, so they wait until used.
_HOME = {
    "BPClassifier": "tables.estimators",
    "BPRegressor": "tables.estimators",
    "check": "marking.exercises",
    "hint": "marking.exercises",
    "check_gradient": "marking.gradient",
    "check_step": "marking.step",
    "explore": "sliders",
    "explorers": "explorers",
    "plots": "plots",
    "read_table": "tables.reading",
    "source": "_support.listing",
    "worked_step": "marking.worked",
}


def __getattr__(name: str) -> Any:
    if name not in _HOME:
        raise AttributeError(f"module 'bpkit' has no attribute {name!r}")
    module = import_module(f"bpkit.{_HOME[name]}")
    return module if _HOME[name] == name else getattr(module, name)


def __dir__() -> list[str]:
    return __all__
