"""The Python package beside the command line: each experiment's time, and what a call adds.

Both sides are timed from outside, so the command line's includes starting its process.
"""

import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

import phiscope as package
from harness import Row, phiscope

REPEATS = 3
CALLS = 300
# Each takes about a second. An array is saved as .npy for the command line.
SETTINGS: dict[str, dict[str, Any]] = {
    "reservoir": {"units": 512},
    "forecast": {"units": 512, "steps": 50_000},
    "phi": {},
    "group": {"preset": "simulated"},
    "atoms": {},
    "agent": {"episodes": 60},
    "adapt": {"updates": 30},
    "iit": {"preset": "figure-6d", "state": "all", "measure": "structure"},
    "ngram": {"order": 12, "smoothing": "kneser-ney"},
    "transformer": {"steps": 100},
    "scoreboard": {"preset": "small", "steps": 100},
    "proxies": {},
    "calibrate": {"networks": 20},
}
SHAPES = {"phi": (50_000, 12), "atoms": (20_000, 200)}


def timed(call: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    result = call()
    return time.perf_counter() - start, result


def beside_the_command_line(name: str, folder: Path) -> Row:
    arrays, words = [], [f"--{key}={value}" for key, value in SETTINGS[name].items()]
    if name in SHAPES:
        arrays.append(np.random.default_rng(0).standard_normal(SHAPES[name]))
        np.save(file := folder / "data.npy", arrays[0])
        words.append(str(file))
    ours, theirs = [], []
    for _ in range(REPEATS):
        seconds, result = timed(partial(getattr(package, name), *arrays, **SETTINGS[name]))
        run = phiscope(name, *words)
        assert result.metrics == run.report["metrics"]
        ours.append(seconds)
        theirs.append(run.seconds)
    remark = f"{min(ours) / min(theirs) - 1:+.1%}, the best of {REPEATS}"
    return Row(f"Python: {name}", "s", min(ours), min(theirs), "command line", "+5 %", remark)


def overhead(work: str, call: Callable[[], Any]) -> Row:
    """All of a call that its report does not count as the run."""
    calls = [timed(call) for _ in range(CALLS)]
    extra = median(seconds - result.report["seconds"] for seconds, result in calls)
    remark = f"median of {CALLS}"
    return Row(f"Python: overhead of {work}", "ms", 1e3 * extra, target="1 ms", remark=remark)


def rows() -> Iterator[Row]:
    warnings.simplefilter("ignore", package.Caveat)
    with tempfile.TemporaryDirectory() as scratch:
        yield from (beside_the_command_line(name, Path(scratch)) for name in SETTINGS)
    x = np.random.default_rng(0).standard_normal((500, 3))
    yield overhead("iit", lambda: package.iit(weights=x[:3], state="100"))
    yield overhead("phi", lambda: package.phi(x, rate=250))
    yield overhead("forecast", lambda: package.forecast(x, units=16, measure="forecast"))
