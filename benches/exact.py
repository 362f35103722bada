"""Exact Φ, beside the plain listing of every partition and PyPhi's recorded times.

The PyPhi on PyPI is an older theory. These times are of its main branch at commit 05105210, on one
core of another machine.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import numpy as np

from harness import Row, Run, page, phiscope

PYPHI = "PyPhi 05105210, as recorded"
# The search ends early where a cut loses nothing, so only networks with φ > 0 are timed.
MAX_DRAWS = 50


def ring(units: int, seed: int) -> np.ndarray:
    """Dense random weights, with a strong ring among them."""
    weights = np.random.default_rng([units, seed]).normal(0.3, 0.5, (units, units)) / units
    return weights + 0.7 * np.roll(np.eye(units), 1, 1)


def integrated(folder: Path, units: int, count: int, *flags: str) -> list[Run]:
    runs: list[Run] = []
    for seed in range(MAX_DRAWS):
        np.save(file := folder / "weights.npy", ring(units, seed))
        run = phiscope("iit", f"--weights={file}", f"--state={'1'.ljust(units, '0')}", *flags)
        runs += [run] if run.report["metrics"]["system_phi"] > 0 else []
        if len(runs) == count:
            return runs
    raise AssertionError("too few of the networks are integrated")


def row(work: str, runs: list[Run], target: str, recorded: float | None = None) -> Row:
    seconds = [run.report["seconds"] for run in runs]
    remark = f"median of {len(runs)}; the slowest {max(seconds):.3g} s; "
    remark += f"{max(run.peak_mb for run in runs):.0f} MB"
    return Row(work, "s", median(seconds), recorded, PYPHI, target, remark)


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        folder, system = Path(scratch), "--measure=system"
        fast = integrated(folder, 7, 5, system)
        yield row("system φ, 7 units", fast, "2 ms", 307)
        listed = integrated(folder, 7, 5, "--measure=listing")
        for run in listed:
            metrics = run.report["metrics"]
            assert abs(metrics["system_phi"] - metrics["listed_system_phi"]) < 1e-9
        beside = row("the same", fast, "")
        beside.peer, beside.peer_name = row("", listed, "").ours, "listing every partition"
        yield beside

        for units, count, target in [(12, 5, "1 s"), (14, 3, "15 s"), (16, 1, "1 GB")]:
            yield row(f"system φ, {units} units", integrated(folder, units, count, system), target)
        figure = [phiscope("iit", "--preset=figure-6d", "--measure=structure") for _ in range(5)]
        yield row("the structure of Figure 6D", figure, "50 ms", 768)
        for measure, units, count, target in [
            ("structure", 8, 3, "5 s"),
            ("structure", 10, 1, "1 GB"),
            ("complexes", 10, 3, "2 s"),
            ("complexes", 14, 1, "1 GB"),
        ]:
            runs = integrated(folder, units, count, f"--measure={measure}")
            yield row(f"the {measure} of {units} units", runs, target)

    edits = page("network")
    remark = f"median of {len(edits)}; the slowest {max(edits):.0f} ms"
    yield Row("page: an edit of 6 units", "ms", median(edits), target="200 ms", remark=remark)
