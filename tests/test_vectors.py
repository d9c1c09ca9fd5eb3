"""On vectors, an edited equation must give what it gives in NumPy."""

import numba
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_equal

from bpkit.compiled.jit import OPTIONS
from bpkit.compiled.vectors import LANES, load, store

EDGES = [-np.inf, -1e300, -800, 0, 800, np.inf, np.nan, np.nan]
Z = np.concatenate([np.linspace(-3, 3, 25), np.random.default_rng(0).normal(size=15), EDGES])


def on_vectors(formula, z):
    f = numba.njit(**OPTIONS)(formula)

    @numba.njit(**OPTIONS)
    def apply(z, out):
        for at in range(0, len(z), LANES):
            store(out, at, f(load(z, at)))

    apply(z, out := np.empty_like(z))
    return out


@pytest.mark.parametrize(
    "formula",
    [
        lambda z: (2 - z) / 3 + -z * 0.5 * (1 + z**2),
        lambda z: 1.0 * (z < 1) + 2.0 * (z <= 1) + 4.0 * (z == 1) + 8.0 * (z != 1),
        lambda z: np.where((z >= -1) & (z < 1) | (z > 2), 1, 0.01 * z),
        lambda z: np.maximum(0, z),
        lambda z: np.minimum(z, 0.5),
        lambda z: np.clip(z, -1, 2),
        lambda z: np.sqrt(abs(z)) + np.abs(z) ** 0.3 + 0.9**z,
        lambda z: np.tanh(z),
        lambda z: np.sign(z) * np.square(z) + np.floor(z),
        lambda z: np.log(z) + np.log2(z) + np.log10(z),
        lambda z: np.log1p(z) + np.expm1(z),
        lambda z: np.sin(z) + np.cos(z) + np.arctan(z),
        lambda z: np.sinh(z) / np.cosh(z),
        lambda z: np.logaddexp(0, z) + np.power(z, 2),
    ],
)
def test_a_formula_gives_what_numpy_gives(formula):
    with np.errstate(all="ignore"):
        assert_allclose(on_vectors(formula, Z), formula(Z), rtol=1e-13, atol=1e-15)


def test_exp_is_accurate():
    z = np.concatenate([np.linspace(-708, 709, 200_000), np.linspace(-2, 2, 200_000), EDGES])
    exp, z = on_vectors(lambda z: np.exp(z), z), z[: -len(EDGES)]
    assert (abs(exp[: len(z)] / np.exp(z) - 1) <= (3 + abs(z)) * np.finfo(float).eps).all()
    assert_equal(exp[len(z) :], [0, 0, 0, 1, np.inf, np.inf, np.nan, np.nan])


def test_a_students_own_numba_code_is_not_disturbed():
    def theirs(z):
        out = np.empty_like(z)
        np.exp(z, out)
        np.sqrt(out, out)
        out += np.tanh(z) * np.clip(z, None, 1.0) + np.where(z > 0, z, 0.0) ** 2
        return out[np.where(z > 0)[0]].sum() + np.exp(z[0]) + abs(-3) + ((1 << 2) & 5)

    z = np.linspace(-2, 2, 9)
    assert numba.njit(theirs)(z) == pytest.approx(theirs(z))
