"""Forecasting a signal on the command line and in the page, beside ReservoirPy and rclib."""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from harness import Row, page, peer, phiscope

FITTED = 200_000
# The training part is seven tenths of a signal.
TRAINING_SHARE = 0.7


def reservoirpy_forecast(units: int, x: np.ndarray, y: np.ndarray, new: np.ndarray) -> np.ndarray:
    from reservoirpy.nodes import Reservoir, Ridge

    reservoir = Reservoir(
        units, sr=0.8, input_scaling=0.1, input_connectivity=1.0, rc_connectivity=10 / units, seed=0
    )
    return np.asarray((reservoir >> Ridge(ridge=1e-8)).fit(x, y, warmup=100).run(new))


def rclib_forecast(units: int, x: np.ndarray, y: np.ndarray, new: np.ndarray) -> np.ndarray:
    from rclib import ESN, readouts, reservoirs

    model = ESN()
    model.add_reservoir(
        reservoirs.RandomSparse(units, 0.8, 10 / units, input_scaling=0.1, include_bias=True)
    )
    model.set_readout(readouts.Ridge(1e-8, include_bias=True, solver="cholesky"))
    model.fit(x, y)
    return np.asarray(model.predict(new))


def fit_seconds(name: str, units: int, file: Path, fitted: int) -> float:
    """A fit with a given penalty, and a forecast of only 100 rows."""
    signal = np.load(file)
    signal = (signal - signal[:fitted].mean(0)) / signal[:fitted].std(0)
    forecast = {"ReservoirPy": reservoirpy_forecast, "rclib": rclib_forecast}[name]
    forecast(20, signal[:300], signal[1:301], signal[:10])  # Keeps the import out of the time.
    start = time.perf_counter()
    forecast(units, signal[:fitted], signal[1 : fitted + 1], signal[fitted:][:100])
    return time.perf_counter() - start


def roessler(rows: int) -> np.ndarray:
    """A chaotic signal of three variables that is not among the built-in ones."""
    signal, (x, y, z) = np.empty((rows, 3)), (1.0, 1.0, 0.0)
    for row in range(rows):
        for _ in range(5):
            x, y, z = x - 0.02 * (y + z), y + 0.02 * (x + 0.2 * y), z + 0.02 * (0.2 + z * (x - 5.7))
        signal[row] = x, y, z
    return signal


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        files = {fitted: Path(folder) / f"{fitted}.npy" for fitted in [2000, FITTED, 10 * FITTED]}
        for fitted, file in files.items():
            np.save(file, roessler(round(fitted / TRAINING_SHARE)))

        for units, fitted, goal in [(100, 2000, ""), (256, FITTED, "15×"), (1024, FITTED, "5×")]:
            run = phiscope("forecast", files[fitted], f"--units={units}", "--measure=forecast")
            remark = f"{run.peak_mb:.0f} MB; NRMSE {run.report['metrics']['test_nrmse']:.1e}"
            for name, target in [("ReservoirPy", goal and f"{goal}, 300 MB"), ("rclib", "2×")]:
                theirs = peer(fit_seconds, name, units, files[fitted], fitted)
                work = f"forecast, {units} units, fitted on {fitted:,} steps"
                yield Row(work, "s", run.seconds, theirs, name, target, remark)

        run = phiscope("forecast", files[10 * FITTED], "--measure=forecast")
        work = f"forecast, 256 units, fitted on {10 * FITTED:,} steps"
        yield Row(work, "s", run.seconds, remark=f"{run.peak_mb:.0f} MB")

    yield Row("forecast lorenz, with every default measure", "s", phiscope("forecast").seconds)
    steps = round(FITTED / TRAINING_SHARE)
    for link, work in [
        ("#forecast", "page: forecast lorenz, with every default measure"),
        (
            f"#forecast?measure=forecast&steps={steps}",
            f"page: 256 units, fitted on {FITTED:,} steps",
        ),
    ]:
        [report] = page("link", link)
        yield Row(work, "s", report["seconds"])
