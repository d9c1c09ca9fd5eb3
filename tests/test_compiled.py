"""The compiled loops: their cache, interrupts and the progress bar."""

import os
import shutil
import signal
import subprocess
import sys
from itertools import product
from pathlib import Path

import pytest
from numba.core import caching
from threadpoolctl import threadpool_info, threadpool_limits

import bpkit as bp
from bpkit import compiled
from bpkit._support.plan import Rule
from bpkit.compiled.jit import entry

ROOT = Path(bp.__file__).parents[1]
STEP = """
import bpkit as bp
net, x, y = bp.datasets.running_example()
for options in {}, {"method": "accumulated"}:
    run = bp.train(net, [x, x], [y, y], epochs=1, **options)
    print(run.train_error[1] < run.train_error[0])
print(bp.gradient(net, x, y).theta[0] < 0)
"""


def python(code, cwd=None, **env):
    command = [sys.executable, "-c", code]
    return subprocess.check_output(
        command, cwd=cwd, env=os.environ | {"PYTHONPATH": str(cwd or ROOT)} | env, text=True
    )


@pytest.fixture
def install(tmp_path):
    """A copy of bpkit."""
    return Path(shutil.copytree(Path(bp.__file__).parent, tmp_path / "bpkit"))


def edit(install, old, new):
    path = install / "equations.py"
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_an_edited_equation_reaches_training_through_a_warm_cache(install):
    python(STEP, install.parent)
    log = python(STEP, install.parent, NUMBA_DEBUG_CACHE="1")
    assert "data loaded" in log and "data saved" not in log and "False" not in log
    edit(install, "slope(y_hat) * (y - y_hat)", "slope(y_hat) * (y_hat - y)")
    edit(install, "1 / (1 + np.exp(-z))", "np.where(z > 30, 1, 1 / (1 + np.exp(-z)))")
    code = f"import warnings; warnings.simplefilter('error', UserWarning){STEP}"
    assert python(code, install.parent).split() == ["False"] * 3


AGREES = """
import warnings, numpy as np, bpkit as bp
warnings.simplefilter("error", UserWarning)  # that the equations do not compile
rng, learner = np.random.default_rng(0), bp.training.compiled.learner
for (d, *q, l), zeros, options in {cases}:
    X, Y = rng.normal(size=(70, d)) * (rng.random((70, d)) > zeros), rng.dirichlet([1] * 40, 70)
    net, ends = bp.Network.random(d, q, l), []
    for bp.training.compiled.learner in learner, lambda *_: None:
        run = bp.train(net, X, Y[:, :l], eta=0.01, epochs=2, l2=0.01, **options)
        ends.append([*run.network.parameters.flat(), *run.train_error])
    print(np.allclose(*ends, rtol=0, atol=1e-10))
"""


def test_an_edit_that_delayed_updates_could_not_follow_is_followed(install):
    edit(install, "-eta * 2 * l2 * p", "-eta * l2 * np.sign(p)")
    edit(install, "return -eta * term", "return 0")
    cases = [((60, 30, 3), 0.9, {}), ((60, 30, 3), 0, {"method": "accumulated"})]
    assert python(AGREES.format(cases=cases), install.parent).split() == ["True"] * 2


def test_the_loops_are_right_for_a_processor_with_longer_vectors(install):
    vectors = install / "compiled" / "vectors.py"
    assert "else 4" in vectors.read_text()
    vectors.write_text(vectors.read_text().replace("else 4", "else 8"))
    shapes = (3, 1), (5, 1, 9, 1), (2, 17, 33), (70, 41, 3), (9, 100, 70, 2)
    ways = {"momentum": 0.5}, {"method": "accumulated", "batch_size": 9, "optimizer": "adam"}
    cases = list(product(shapes, [0, 0.9], ways))
    assert python(AGREES.format(cases=cases), install.parent).split() == ["True"] * len(cases)


def test_an_equation_that_numba_cannot_compile_still_trains(install):
    edit(install, "1 / (1 + np.exp(-z))", "__import__('scipy.special').special.expit(z)")
    code = f"import sys; sys.stderr = sys.stdout{STEP}"
    said = python(code, install.parent)
    assert said.count("True") == 3 and "training runs in NumPy" in said
    assert len(said.splitlines()) < 10


def test_an_equation_that_cannot_take_zeros_is_not_blamed_for_the_padding(install):
    edit(install, "(np.sqrt(square) + 1e-8)", "np.sqrt(square)")
    code = """
import bpkit as bp
net, x, y = bp.datasets.running_example()
run = bp.train(net, x, y, epochs=3, optimizer="adam")
print(run.train_error[-1] < run.train_error[0])
"""
    assert python(code, install.parent).split() == ["True"]


def test_an_assigned_equation_is_followed_and_never_cached(tmp_path):
    code = f"import bpkit; bpkit.equations.sigmoid_slope = lambda f: f * (f - 1){STEP}"
    assert python(code, NUMBA_CACHE_DIR=str(tmp_path)).split() == ["False"] * 3
    assert not list(tmp_path.rglob("*.nbc"))


def test_an_equation_assigned_after_training_is_followed_until_it_is_put_back(monkeypatch):
    net, x, y = bp.datasets.running_example()
    trained = bp.train(net, x, y, epochs=1).network
    with monkeypatch.context() as patch:
        patch.setattr(bp.equations, "sigmoid_slope", lambda f: 0 * f)
        assert bp.train(net, x, y, epochs=1).network == net
    assert bp.train(net, x, y, epochs=1).network == trained != net


def test_a_name_added_to_the_equations_is_never_compiled_in(monkeypatch):
    """An edited equation may read it, and the cache would keep its first value."""
    net, rule = bp.Network.random(2, 2, 1), Rule(1, "squared", 0, 0, "sgd")
    X, _ = bp.datasets.xor()
    assert compiled.learner(net, rule, X) is not None
    monkeypatch.setattr(bp.equations, "LEAK", 0.1, raising=False)
    assert compiled.learner(net, rule, X) is None


def test_with_nowhere_to_write_the_loops_compile_without_a_cache(monkeypatch):
    def read_only(self):
        raise PermissionError

    monkeypatch.setattr(caching._CacheLocator, "ensure_cache_path", read_only)
    double = entry(lambda z: 2 * z)
    assert double(4) == 8 and double.stats.cache_path is None


def test_training_needs_only_numpy():
    absent = "numba", "scipy", "threadpoolctl", "tqdm"
    code = f"import sys; sys.modules.update(dict.fromkeys({absent})){STEP}"
    assert python(code).split() == ["True"] * 3
    assert python(STEP, NUMBA_DISABLE_JIT="1").split() == ["True"] * 3


def test_many_rows_are_predicted_as_few_are_and_blas_is_put_back():
    net, X = bp.Network.random(64, [300, 5], 3), bp.datasets.digits()[0]
    before = threadpool_info()
    assert net.predict(X) == pytest.approx(bp.forward(net, X).y_hat, rel=1e-12)
    assert threadpool_info() == before


def test_the_result_is_the_same_on_any_number_of_threads_and_blas_is_put_back():
    images, digits = bp.datasets.digits()
    net, ends = bp.Network.random(64, 40, 10), []
    for threads in 1, 2:
        with threadpool_limits(threads, "blas"):
            before = threadpool_info()
            ends.append(bp.train(net, images, digits, "accumulated", epochs=3).network)
            assert threadpool_info() == before
    assert ends[0] == ends[1]


@pytest.mark.skipif(os.name == "nt", reason="uses a POSIX signal")
def test_a_signal_handler_keeps_its_own_exception():
    code = f"""{STEP}
import signal
def late(*_):
    raise TimeoutError
signal.signal(signal.SIGALRM, late)
signal.alarm(1)
try:
    bp.train(net, x, y, epochs=10**12, record_every=10**12)
except TimeoutError:
    print("late")
"""
    assert python(code, TQDM_DISABLE="1").split()[-1] == "late"


def test_import_loads_nothing_heavy():
    loaded = python("import sys, bpkit; print(*sys.modules)").split()
    assert not {"matplotlib", "pandas", "sklearn", "ipywidgets", "numba"} & set(loaded)


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
@pytest.mark.parametrize("method", ["standard", "accumulated"])
def test_a_long_run_shows_progress_and_can_be_interrupted(method):
    code = f"""
import signal, bpkit as bp
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    net, (X, Y) = bp.Network.random(2, 40, 1), bp.datasets.xor()
    bp.train(net, X, Y, "{method}", epochs=10**9, record_every=10**9)
except KeyboardInterrupt:
    print("stopped")
"""
    env = {name: value for name, value in os.environ.items() if name != "TQDM_DISABLE"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code], env=env, **pipes) as process:
        try:
            assert b"Training" in process.stderr.read(12)
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=60)[0].strip() == b"stopped"
        finally:
            process.kill()
