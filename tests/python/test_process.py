"""Exceptions in callbacks, threads, signals, fork, and the end of the interpreter."""

import gc
import subprocess
import sys
import textwrap
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import libraries
import numpy as np
import pytest
import sinter_linalg as sl
from numpy.testing import assert_array_equal
from problems import poisson, residual


class Mine(Exception):
    pass


def throw(*_):
    raise Mine


def run(device, program):
    """Runs it in an interpreter of its own, which must end well and in silence."""
    head = f"""
        import os, signal, sys, threading, numpy as np, sinter_linalg as sl
        sys.path.insert(0, {str(Path(__file__).parent)!r})
        signal.signal(signal.SIGINT, signal.default_int_handler)
        device = {device!r}
        endless = dict(method="gmres", restart=1, preconditioner="none", device=device)
        forever = dict(tolerance=0, max_iterations=10**12)
    """
    text = textwrap.dedent(head) + textwrap.dedent(program)
    command = [sys.executable, "-B", "-W", "ignore", "-c", text]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.strip()


def test_a_callbacks_exception_comes_out_as_itself(device):
    matrix, b, out = poisson(10), np.ones(100), np.zeros(100)
    for a, options in (throw, {}), (matrix, {"M": throw}), (matrix, {"monitor": throw}):
        with pytest.raises(Mine):
            sl.solve(a, b, out=out, device=device, **options)
    assert not out.any()
    solver = sl.Solver(matrix, device=device)
    with pytest.raises(Mine):
        solver.solve(b, monitor=throw)
    assert residual(matrix, solver.solve(b)[0], b) < 1e-8


def test_progress_hears_of_a_factorization_and_can_stop_it(device):
    heard = []

    def progress(stage, fraction):
        heard.append((stage, fraction))
        raise Mine

    with pytest.raises(Mine):
        sl.Solver(poisson(30, 3), preconditioner="lu", progress=progress, device=device)
    ((stage, fraction),) = heard
    assert stage in ("matching", "ordering", "factoring") and 0 <= fraction <= 1


def test_a_callback_may_use_anything_but_its_own_solver(device):
    matrix, b = poisson(10), np.ones(100)
    inner = sl.Solver(matrix, device=device)
    outer = sl.Solver(matrix, M=lambda r: inner.solve(r)[0], device=device)
    x, report = outer.solve(b, monitor=lambda *_: sl.release_memory())
    assert report.iterations <= 2 and residual(matrix, x, b) < 1e-8
    with pytest.raises(sl.InvalidArgument, match="must not use the solver"):
        inner.solve(b, monitor=lambda *_: inner.update(2 * matrix))
    assert residual(matrix, inner.solve(b)[0], b) < 1e-8


def test_a_solver_in_a_cycle_is_collected():
    class Model:
        def __init__(self):
            self.solver = sl.Solver(self.product)

        def product(self, x):
            return 2 * x

    model = Model()
    model.solver.solve([1, 2])
    alive = weakref.ref(model)
    del model
    gc.collect()
    assert alive() is None


def test_threads_share_and_free_each_others_objects(lib, draw):
    matrix, b, q = poisson(12), lib.put(draw(144)), lib.put(draw((8, 8), np.int8))
    solver, weights = sl.Solver(matrix, device=lib.device), sl.PackedWeights(q)
    passed_on = []

    def work(_):
        own = sl.Solver(matrix, device=lib.device)
        passed_on[:] = [own, sl.PackedWeights(q)]
        results = solver.solve(b)[0], own.solve(b)[0], sl.qgemm(q, weights), sl.softmax(b)
        return [lib.get(result) for result in results]

    expected = work(0)
    with ThreadPoolExecutor(4) as pool:
        for results in pool.map(work, range(40)):
            for result, wanted in zip(results, expected, strict=True):
                assert_array_equal(result, wanted)


def test_a_second_thread_waits_for_its_turn(device):
    matrix, b = poisson(10), np.ones(100)
    solver, answers = sl.Solver(matrix, device=device), []
    other = threading.Thread(target=lambda: answers.append(solver.solve(2 * b)[0]))

    def monitor(count, _):
        if count == 1:
            other.start()
            other.join(0.25)
        assert not answers

    x, _ = solver.solve(b, monitor=monitor)
    other.join()
    assert_array_equal(answers[0], 2 * x)


def test_ctrl_c_stops_a_solve_and_a_factorization(device):
    """The timer is a Python thread, so it gets to send the signal only if the GIL is free."""
    program = """
        from problems import poisson
        def interrupt(work):
            threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
            try:
                work()
            except KeyboardInterrupt:
                print("stopped")

        solver, b = sl.Solver(poisson(10**5, 1), **endless), np.ones(10**5)
        interrupt(lambda: solver.solve(b, **forever))
        print(solver.solve(b, tolerance=0, max_iterations=3)[1].iterations)
        cube, heard = poisson(45, 3), {}
        progress = heard.__setitem__  # no Python code runs, which would notice the signal itself
        interrupt(lambda: sl.Solver(cube, preconditioner="lu", device=device, progress=progress))
        print(heard.get("factoring", 0) < 0.9)
    """
    assert run(device, program).split() == ["stopped", "3", "stopped", "True"]


def test_the_interpreter_may_end_during_a_solve(device):
    program = """
        from problems import poisson
        kept = sl.Preconditioner(poisson(20), device=device), sl.PackedWeights(np.int8([[1]]))
        solver, has_begun = sl.Solver(poisson(10**5, 1), **endless), threading.Event()
        b, options = np.ones(10**5), forever | dict(monitor=lambda *_: has_begun.set())
        threading.Thread(target=lambda: solver.solve(b, **options), daemon=True).start()
        print(has_begun.wait())
    """
    assert run(device, program) == "True"


def test_a_forked_child():
    program = """
        from problems import poisson
        matrix, b = poisson(200), np.ones(40000)
        idle, busy = sl.Solver(matrix), sl.Solver(matrix)
        expected = idle.solve(b)[0]
        is_inside, may_leave = threading.Event(), threading.Event()
        monitor = lambda *_: is_inside.set() or may_leave.wait()
        threading.Thread(target=busy.solve, args=(b,), kwargs=dict(monitor=monitor)).start()
        is_inside.wait()
        if os.fork() == 0:
            print(np.allclose(idle.solve(b)[0], expected), sl.dot(b, b))
            try:
                busy.solve(b)
            except sl.InvalidArgument as error:
                print("forked" in str(error), flush=True)
            os._exit(0)
        os.wait()
        may_leave.set()
    """
    assert run("cpu", program).split() == ["True", "40000.0", "True"]


def test_only_numpy_is_needed():
    program = """
        sl.solve([[2, 0], [0, 2]], [2, 2])
        sl.einsum("i,i", [1], [1])
        print(sorted({"scipy", "torch", "cupy", "jax"} & set(sys.modules)))
    """
    assert run("cpu", program) == "[]"


def test_running_out_of_memory():
    huge = libraries.Stranger.Array(np.broadcast_to(1.0, (2**28, 2**28)))
    with pytest.raises(MemoryError, match="sinter_tensor_alloc"):
        sl.copy(huge)
