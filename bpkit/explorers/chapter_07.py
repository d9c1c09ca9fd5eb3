"""Explorers for overfitting. ``seed`` picks the draw of noise and the start."""

from functools import lru_cache
from typing import Any

from matplotlib.figure import Figure

from bpkit.checked import error
from bpkit.datasets import noisy_sine
from bpkit.network import Network
from bpkit.plots.chapter_07 import sine_fit, stopping
from bpkit.plots.style import GREY, INK, PALE, fixed_panels
from bpkit.plots.training import sweep
from bpkit.sliders.text import Text, say
from bpkit.training import Run, train

_LAMBDAS = [1e-7, 3e-7, 1e-6, 3e-6, 1e-5, 3e-5, 1e-4, 3e-4, 1e-3, 3e-3, 1e-2]


def _validation(seed: int) -> tuple[Any, Any]:
    return noisy_sine(100, seed=100 + seed)


@lru_cache(256)
def _run(seed: int, watched: bool = False, **settings: Any) -> Run:
    start, held_out = Network.random(1, 30, 1, seed=seed), _validation(seed) if watched else None
    return train(start, *noisy_sine(12, seed=seed), eta=0.9, validation=held_out, **settings)


def early_stopping(fig: Figure, epoch: int = 1000, patience: int = 1000, seed: int = 3) -> Text:
    """The fit at one epoch, beside both errors and the point where ``patience`` stops the run."""
    whole, stopped = (
        _run(seed, watched=True, epochs=100_000, record_every=10, patience=wait)
        for wait in (None, patience)
    )
    net = _run(seed, epochs=epoch, record_every=100_000).network
    left, right = fixed_panels(fig, 2)
    sine_fit(net, *noisy_sine(12, seed=seed), f"epoch {epoch:,}", left)
    stopping(whole, right, best=stopped.best_epoch)
    right.axvspan(stopped.epochs[-1], 130_000, color=PALE, alpha=0.5, linewidth=0)
    right.axvline(epoch, color=INK, linewidth=1, linestyle=":")
    right.set(xlim=(8, 130_000), ylim=(0, 0.03), yticks=[0, 0.01, 0.02, 0.03])
    right.set_xticks([10, 1000, 100_000], ["10", "1,000", "100,000"])
    right.set(title="error E", ylabel="")
    fig.subplots_adjust(right=0.93, wspace=0.33)
    outcome = "Training stops at epoch {last:,}, and keeps the network of epoch {best:,}."
    return say(outcome, last=stopped.epochs[-1], best=stopped.best_epoch)


def _penalised(seed: int, l2: float) -> Network:
    return _run(seed, l2=l2, epochs=20_000, record_every=20_000).network


def penalised_fit(fig: Figure, l2: float = 1e-6, seed: int = 3) -> Text:
    """The fit under the penalty λ = ``l2``, beside both errors for a range of λ."""
    sets = {"training": noisy_sine(12, seed=seed), "validation": _validation(seed)}
    net, nets = _penalised(seed, l2), [_penalised(seed, value) for value in _LAMBDAS]
    left, right = fixed_panels(fig, 2)
    sine_fit(net, *sets["training"], f"Σ p² = {(net.parameters.flat() ** 2).sum():.1f}", left)
    curves = {name: [error(each, *data) for each in nets] for name, data in sets.items()}
    sweep(_LAMBDAS, curves, right, xlabel="λ", title="error E", xlim=(6e-8, 1.6e-2))
    right.axvline(l2, 0, 0.76, color=GREY, linewidth=1.5, linestyle=":")
    right.set(ylim=(0, 0.052), yticks=[0, 0.02, 0.04])
    right.set_xticks([1e-6, 1e-4, 1e-2], ["10⁻⁶", "10⁻⁴", "10⁻²"], size=12)
    right.legend(loc="upper left", borderaxespad=0)
    fig.subplots_adjust(right=0.95, wspace=0.33)
    return say("The validation error is {E:.4f}.", E=error(net, *sets["validation"]))
