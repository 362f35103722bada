"""The Python package beside the command line: each experiment's time, and what a call adds."""

import tempfile
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

import phiscope as package
from experiments import SETTINGS, command_line_seconds, timed, words, write_tables
from harness import Row, phiscope

REPEATS = 3
CALLS = 300


def beside_the_command_line(name: str, folder: Path) -> Row:
    files = write_tables(name, folder)
    arrays = {file.name: np.load(file) for file in files}
    tables = [arrays] if name == "group" else list(arrays.values())
    ours, theirs = [], []
    for _ in range(REPEATS):
        seconds, result = timed(partial(getattr(package, name), *tables, **SETTINGS[name]))
        ours.append(seconds)
        theirs.append(command_line_seconds(*words(name, files)))
    assert result.metrics == phiscope(*words(name, files)).report["metrics"]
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
