"""The reservoir on the command line, beside ReservoirPy, rclib and batched NumPy."""

import tempfile
import time
from collections.abc import Iterator
from functools import cache

import numpy as np

import reservoir_numpy
from harness import Row, peer, phiscope, symbols, text8

# Units, our training characters, and the goal. Ours is the whole run, scoring included.
RIDGE_RUNS = [
    (64, 2_000_000, "2×"),
    (256, 2_000_000, "12×"),
    (1000, 2_000_000, "12×"),
    (1024, 2_000_000, "18×, 300 MB"),
    (4096, 500_000, "6×"),
]


def reservoirpy_fit(units: int, x: np.ndarray, y: np.ndarray) -> None:
    from reservoirpy.nodes import Reservoir, Ridge

    reservoir = Reservoir(
        units, sr=0.95, input_connectivity=1.0, rc_connectivity=10 / units, seed=0
    )
    (reservoir >> Ridge(ridge=0.01)).fit(x, y)


def rclib_fit(units: int, x: np.ndarray, y: np.ndarray) -> None:
    from rclib import ESN, readouts, reservoirs

    model = ESN()
    model.add_reservoir(reservoirs.RandomSparse(units, 0.95, 10 / units, include_bias=True))
    # Left to choose, it takes an iterative solver at 4,096 units, which is far slower here.
    model.set_readout(readouts.Ridge(0.01, include_bias=True, solver="cholesky"))
    model.fit(x, y)


def fit_rate(name: str, units: int) -> float:
    """Training characters a second. The peers hold every state, so they get a shorter text."""
    characters = 200_000 if units <= 1024 else 50_000
    one_hot = np.eye(27)[symbols("train", characters + 1)]
    fit = {"ReservoirPy": reservoirpy_fit, "rclib": rclib_fit}[name]
    fit(20, one_hot[:100], one_hot[1:101])  # Keeps the import out of the time.
    start = time.perf_counter()
    fit(units, one_hot[:-1], one_hot[1:])
    return characters / (time.perf_counter() - start)


@cache
def faster_peer(units: int) -> tuple[float, str]:
    return max((peer(fit_rate, name, units), name) for name in ["ReservoirPy", "rclib"])


def gram_seconds(units: int, characters: int) -> float:
    from scipy.linalg.blas import ssyrk

    block = np.random.default_rng(0).uniform(-1, 1, (8000, units)).astype(np.float32).T
    gram = np.zeros((units, units), np.float32, order="F")
    start = time.perf_counter()
    for _ in range(characters // 8000):
        ssyrk(1, block, 1, gram, overwrite_c=True)
    return time.perf_counter() - start


def rows() -> Iterator[Row]:
    paper = ["reservoir", "--preset=paper", f"--corpus={text8()}", "--backend=cpu"]
    for units, characters, goal in RIDGE_RUNS:
        lengths = [f"--train-chars={characters}", f"--valid-chars={characters // 4}"]
        lengths.append(f"--test-chars={characters // 4}")
        run = phiscope(*paper, "--measure=ridge", f"--units={units}", *lengths)
        work = f"ridge run, {units} units, {characters / 1e6:g}M characters"
        remark = f"{run.seconds:.2f} s, {run.peak_mb:.0f} MB"
        yield Row(work, "characters/s", characters / run.seconds, *faster_peer(units), goal, remark)
        if units == 1024:
            gram = peer(gram_seconds, units, characters)
            yield Row("the same run", "s", run.seconds, gram, "OpenBLAS, Gram matrix alone", "1×")
            plain_seconds = run.seconds

    # A copy of text8 may hold only the papers' budget, so ten times that is made by repeating it.
    with tempfile.NamedTemporaryFile() as file:
        letters = np.frombuffer(b" abcdefghijklmnopqrstuvwxyz", np.uint8)
        np.tile(letters[symbols("train", 2_000_000)], 13).tofile(file.name)
        lengths = ["--train-chars=20000000", "--valid-chars=5000000", "--test-chars=5000000"]
        run = phiscope(
            "reservoir", "--backend=cpu", "--measure=ridge", f"--corpus={file.name}", *lengths
        )
    rate, remark = 20e6 / run.seconds, f"{run.seconds:.2f} s, {run.peak_mb:.0f} MB"
    yield Row(
        "ridge run, 256 units, 20M characters",
        "characters/s",
        rate,
        *faster_peer(256),
        "12×",
        remark,
    )

    for gain in [0, 1]:
        gains = [f"--attention-gain={gain}", f"--quadratic-gain={gain}", "--threads=1"]
        whole = phiscope(*paper, *gains)
        # Alone, they also pay for building the reservoir and reading the text.
        added = phiscope(*paper, *gains, "--measure=causal,lyapunov")
        work = f"causal integration and the exponent, as a share of a paper run at gains {gain}"
        remark = f"{added.seconds:.2f} of {whole.seconds:.1f} s, on one thread"
        yield Row(work, "%", 100 * added.seconds / whole.seconds, target="10 %", remark=remark)

    both = ["--attention-gain=1", "--quadratic-gain=1"]
    run = phiscope(*paper, *both, "--measure=ridge,depth,phi", "--test-chars=0")
    seconds, theirs = peer(reservoir_numpy.timed, 1024, 2_000_000, 500_000)
    names = ["ridge_valid_bpc", "decode_depth", "phi_bits"]
    pairs = ", ".join(
        f"{run.report['metrics'][n]:.2f} and {t:.2f}" for n, t in zip(names, theirs, strict=True)
    )
    work = "ridge, depth and Φ with both channels, 1024 units"
    yield Row(work, "s", run.seconds, seconds, "batched NumPy", "3×", f"bpc, depth, Φ: {pairs}")
    yield Row("the same, in plain ridge runs", "times", run.seconds / plain_seconds, target="2.4")

    for units, goal in [(1024, ""), (16_384, "10 s")]:
        run = phiscope("reservoir", f"--units={units}", "--measure=phi", "--valid-chars=100")
        yield Row(f"building {units} units with an exact radius", "s", run.seconds, target=goal)
