"""A run neither holds the interpreter nor ends it."""

import multiprocessing
import os
import signal
import threading
import time

import numpy as np
import pytest

import phiscope
from phiscope import _native
from support import chain

NOISE = np.random.default_rng(0).standard_normal((20_000, 40))
ENDLESS = {
    "agent": lambda: phiscope.agent(episodes=100_000),
    "forecast": lambda: phiscope.forecast(units=1024, steps=2_000_000),
    "phi": lambda: phiscope.phi(NOISE, order=4),
    "group": lambda: phiscope.phi([NOISE[start:] for start in range(20)], order=4),
    "iit": lambda: phiscope.iit(weights=NOISE[:14, :14] / 8, state="all"),
    "generate": lambda: phiscope.Reservoir(units=64).fit(chain()).generate(10_000_000),
}


@pytest.mark.parametrize("name", ENDLESS)
def test_ctrl_c_stops_a_run_within_a_second(name, request):
    sent = []

    def interrupt():
        # It gets here only if the run has released the GIL.
        sent.append(time.monotonic())
        os.kill(os.getpid(), signal.SIGINT)

    # A shell has its background jobs ignore the signal.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(0.5, interrupt)
    request.addfinalizer(timer.cancel)
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        ENDLESS[name]()
    assert time.monotonic() - sent[0] < 1
    # The work itself stops too: soon the process uses next to no processor time.
    for _ in range(100):
        before = time.process_time()
        time.sleep(0.2)
        if time.process_time() - before < 0.002:
            return
    pytest.fail("the work went on")


def test_progress_is_heard_and_what_it_raises_stops_the_run():
    def listener(stage, share):
        raise InterruptedError(stage, share)

    with pytest.raises(InterruptedError) as stopped:
        phiscope.agent(episodes=100_000, progress=listener)
    assert stopped.value.args[0] and 0 <= stopped.value.args[1] < 1


def test_a_panic_is_an_ordinary_exception():
    with pytest.raises(RuntimeError, match="phiscope has a bug.*the shape is the array's own"):
        _native.auto_phi((np.zeros(2).view(np.uint8), (5, 5)), 1)
    assert phiscope.iit().system_phi > 0


def measure(threads):
    forecast = phiscope.forecast(steps=500, units=16, measure="forecast", threads=threads)
    return phiscope.phi(chain(), threads=threads).metrics, forecast.metrics


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_process_has_threads_of_its_own():
    expected = measure(0)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(measure, [0, 1, 3]).get(timeout=120) == [expected] * 3
