"""Φ of a table, beside Polars, pandas, NumPy and SciPy. PhiToolbox needs MATLAB, and was not timed.

The peer shares no formula with phiscope's fast paths, so each row also checks the figure.
"""

import itertools
import tempfile
import time
import timeit
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas
import scipy.optimize

import recordings
from harness import Row, page, peer, phiscope

# Variables, rows, measure, cut, goal.
RUNS = [
    (4, 2_000, "geometric", "searched", ""),
    (12, 20_000, "geometric", "searched", ""),
    (20, 20_000, "stochastic-interaction", "searched", "5 s"),
    (16, 655_000, "geometric", "halves", "5 s, 300 MB"),
]
# With the model that the peers fit and no cleaning, beside Polars's reading alone: variables, rows,
# cut, and the goals of the command line and of the page.
PLAIN = [(16, 655_000, "halves", "0.8×", "1.5 s"), (256, 40_700, "searched", "4 s", "")]
# With the defaults and no peer: variables, rows.
ALONE = [
    (2, 5_300_000),
    (16, 655_000),
    (64, 163_000),
    (128, 81_500),
    (256, 40_700),
    (16, 6_500_000),
]
# A simulated EEG at 250 Hz, with the defaults: channels, seconds, goal.
EEGS = [(19, 60, "3 s"), (64, 600, "30 s, 500 MB")]


def write_table(path: Path, variables: int, rows: int) -> None:
    """An autoregression with correlated noise, whose halves are weakly joined."""
    random = np.random.default_rng(variables)
    half = np.arange(variables) % 2
    weights = random.normal(size=(variables, variables)) * np.where(half == half[:, None], 1, 0.1)
    weights *= 0.8 / abs(np.linalg.eigvals(weights)).max()
    mixing = np.eye(variables) + random.normal(size=(variables, variables)) / variables
    states = random.normal(size=(rows, variables)) @ mixing
    # Each round doubles the length of the past that is summed.
    for reach in 2 ** np.arange(7):
        states[reach:] += states[:-reach] @ np.linalg.matrix_power(weights.T, reach)
    save(path, states)


def save(path: Path, states: np.ndarray) -> None:
    header = ",".join(f"c{i}" for i in range(states.shape[1]))
    np.savetxt(path, states, "%.6f", ",", header=header, comments="")


def logdet(matrices: np.ndarray) -> np.ndarray:
    return 2 * np.log(np.linalg.cholesky(matrices).diagonal(0, -1, -2)).sum(-1)


def least_interaction(joint: np.ndarray) -> float:
    """Every subset's residual log-determinant, in batches of one size."""
    n = len(joint) // 2
    residual = np.zeros(2**n)
    for size in range(1, n + 1):
        subsets = np.array(list(itertools.combinations(range(n), size)))
        for past in np.array_split(subsets, len(subsets) // 4096 + 1):
            both = np.hstack([past, past + n])
            roots = np.linalg.cholesky(joint[both[:, :, None], both[:, None]]).diagonal(0, -1, -2)
            residual[(1 << past).sum(1)] = 2 * np.log(roots[:, size:]).sum(1)
    return ((residual + residual[::-1])[1:-1].min() - residual[-1]) / 2


def geometric(joint: np.ndarray, sides: np.ndarray) -> float:
    n, free = len(sides), sides == sides[:, None]
    past = joint[:n, :n]
    weights = np.linalg.solve(past, joint[:n, n:]).T
    noise = joint[n:, n:] - weights @ joint[:n, n:]

    def objective(entries: np.ndarray) -> tuple[float, np.ndarray]:
        error = weights.copy()
        error[free] -= entries
        wider = noise + error @ past @ error.T
        return logdet(wider) / 2, -np.linalg.solve(wider, error @ past)[free]

    found = scipy.optimize.minimize(
        objective, weights[free], jac=True, method="L-BFGS-B", tol=1e-10
    )
    return found.fun - logdet(noise) / 2


def numpy_run(path: Path, measure: str, cut: str) -> tuple[float, float]:
    """The one figure, with no interval, surrogates or other lags."""
    start = time.perf_counter()
    states = pandas.read_csv(path).to_numpy()
    n, joint = states.shape[1], np.cov(np.hstack([states[:-1], states[1:]]).T)
    if measure == "stochastic-interaction":
        nats = least_interaction(joint)
    else:
        masks = range(1, 2 ** (n - 1)) if cut == "searched" else [2 ** (n // 2) - 1]
        nats = min(geometric(joint, mask >> np.arange(n) & 1) for mask in masks)
    return time.perf_counter() - start, nats / np.log(2)


def polars_seconds(path: Path) -> float:
    import polars

    return min(timeit.repeat(lambda: polars.read_csv(path), number=1, repeat=5))


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"

        def work(variables: int, length: int) -> str:
            write_table(path, variables, length)
            return f"{variables} variables, {path.stat().st_size / 1e6:.3g} MB"

        for variables, length, measure, cut, goal in RUNS:
            name = f"{work(variables, length)}, {measure}, {cut}"
            run = phiscope("phi", path, f"--phi-measure={measure}", f"--cut={cut}", "--lags=0")
            seconds, theirs = peer(numpy_run, path, measure, cut)
            ours = run.report["metrics"]["phi_bits"]
            remark = f"{ours:.6f} and {theirs:.6f} bits, {run.peak_mb:.0f} MB"
            yield Row(name, "s", run.seconds, seconds, "NumPy", goal, remark)
            yield Row(
                f"page: {name}",
                "s",
                page("data", path, f"phi-measure={measure}&cut={cut}&lags=0"),
                seconds,
                "NumPy",
            )
        for variables, length, cut, goal, page_goal in PLAIN:
            name = f"{work(variables, length)}, {cut}, order 1, not cleaned"
            settings = [f"cut={cut}", "order=1", "clean=off", "lags=0"]
            runs = [phiscope("phi", path, *(f"--{own}" for own in settings)) for _ in range(5)]
            run = min(runs, key=lambda own: own.seconds)
            theirs = peer(polars_seconds, path), "Polars, reading alone"
            yield Row(name, "s", run.seconds, *theirs, goal, f"best of 5, {run.peak_mb:.0f} MB")
            seconds = page("data", path, "&".join(settings))
            yield Row(f"page: {name}", "s", seconds, *theirs, page_goal)
        for channels, duration, goal in EEGS:
            save(
                path,
                recordings.eeg(np.random.default_rng(0), duration * recordings.HERTZ, channels),
            )
            run = phiscope("phi", path, f"--time-step={1 / recordings.HERTZ}")
            remark = f"order {run.report['metrics']['order']}, {run.peak_mb:.0f} MB"
            name = f"EEG, {channels} channels for {duration} s, the defaults"
            yield Row(name, "s", run.seconds, target=goal, remark=remark)
        for variables, length in ALONE:
            name = f"{work(variables, length)}, the defaults"
            run = phiscope("phi", path)
            yield Row(name, "s", run.seconds, remark=f"{run.peak_mb:.0f} MB")
