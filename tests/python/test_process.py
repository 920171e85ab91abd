"""The package shares its process. Each test has one of its own."""

import subprocess
import sys

DATA = "import numpy as np\nX = np.random.default_rng(0).normal(size=(3000, 30))\ny = X[:, 0] > 0\n"


def run(script, first=""):
    done = subprocess.run([sys.executable, "-c", first + DATA + script], capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def test_it_may_be_imported_before_numpy():
    script = "print(hebbench.ELMClassifier(method='elm').fit(X, y).score(X, y))"
    assert float(run(script, first="import hebbench\n")) > 0.95


def test_other_threads_run_and_ctrl_c_stops_a_fit():
    # The fit would take hours, and the signal comes from a thread that needs the GIL.
    script = """
import hebbench, os, signal, threading
signal.signal(signal.SIGINT, signal.default_int_handler)
model = hebbench.ELMClassifier(method="pslelm", solver="sanger", epochs=100000, rank=30)
threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    model.fit(np.tile(X, (10, 1)), np.tile(y, 10))
except KeyboardInterrupt:
    print(hasattr(model, "classes_"), model.set_params(epochs=1).fit(X, y).score(X, y) > 0.9)
"""
    assert run(script) == "False True"


def test_numpy_keeps_its_threads():
    script = """
import sklearn, threadpoolctl
threadpoolctl.threadpool_limits(3, "blas")
threads = lambda: {each["filepath"]: each["num_threads"] for each in threadpoolctl.threadpool_info()}
before = threads()
import hebbench
imported = threads()
hebbench.ELMClassifier(method="elm").fit(X, y).predict(X)
print(3 in before.values(), before.items() <= imported.items(), before.items() <= threads().items())
"""
    assert run(script) == "True True True"


def test_threads_and_forked_children_get_the_same_numbers():
    script = """
import concurrent.futures, hebbench, multiprocessing
hebbench.set_threads(3)
def scores(_):
    return hebbench.ELMClassifier(method="pslelm").fit(X, y).predict_scores(X).tobytes()
results = list(concurrent.futures.ThreadPoolExecutor(3).map(scores, range(3)))
with multiprocessing.get_context("fork").Pool(2) as pool:
    print(len(set(results + pool.map(scores, range(4)))))
"""
    assert run(script) == "1"
