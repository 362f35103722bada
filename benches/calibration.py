"""How often `phiscope phi` is wrong on recordings whose truth is known.

Every run has the default settings, but for the flags that its case names. `$DRAWS` counts them.
Finished runs are kept under `target/calibration`, by the program's hash, so it can be stopped and
started again. `python benches/calibration.py WORD…` runs only the cases that a word names.
"""

import hashlib
import json
import os
import sys
import tempfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import scipy.linalg
from numpy.random import Generator

import recordings as made
from harness import PHISCOPE, ROOT, Row, phiscope
from phi import geometric

DRAWS = int(os.environ.get("DRAWS", "200"))
HALVES = ("--cut=halves",)
Metrics = dict[str, Any]


@dataclass
class Case:
    name: str
    draw: Callable[[Generator], np.ndarray]
    flags: tuple[str, ...] = ()
    truth: float = 0
    """In bits."""
    has_complex: bool = False
    """Whether some of its variables do act on each other."""


def apart(random: Generator, rows: int = 1500, shared: float = 0) -> np.ndarray:
    return made.independent(random, rows, [0.2, 0.4, 0.4, 0.6], shared)


def with_trials(random: Generator) -> np.ndarray:
    trials = np.arange(1500) // 100
    return np.c_[trials, apart(random) + random.normal(0, 3, 15)[trials, None]]


def with_bursts(random: Generator, rows: int) -> np.ndarray:
    loudness = np.exp(0.1 * made.independent(random, rows, [0.98]))
    return loudness * apart(random, rows)


def true_phi(weights: np.ndarray, masks: range) -> float:
    """The least over some cuts, from the exact covariance and by the peer's formula."""
    state = scipy.linalg.solve_discrete_lyapunov(weights, np.eye(len(weights)))
    joint = np.block([[state, state @ weights.T], [weights @ state, state]])
    return min(geometric(joint, mask >> np.arange(len(weights)) & 1) for mask in masks) / np.log(2)


def ring(name: str, coupling: float, length: int, flags: tuple[str, ...] = ()) -> Case:
    weights = made.ring(4, coupling)
    truth = true_phi(weights, range(3, 4) if flags == HALVES else range(1, 8))
    return Case(name, lambda r: made.autoregression(r, length, [weights]), flags, truth)


RHYTHMS = made.rhythms([9, 11, 14, 20])
SLOW: dict[str, Callable[[Generator], np.ndarray]] = {
    "4 with memory 0.99, 1,000 rows": lambda r: made.independent(r, 1000, [0.99] * 4),
    "16 with memory 0.8, 300 rows": lambda r: made.independent(r, 300, [0.8] * 16),
    "16 with memory 0.95, 300 rows": lambda r: made.independent(r, 300, [0.95] * 16),
    "4 random walks, 1,000 rows": lambda r: made.noise(r, 1000, 4).cumsum(0),
    "4 rhythms with shared noise": lambda r: made.autoregression(r, 1500, RHYTHMS, 0.8),
}
# The search prefers the least evident cut, so a given one is the harder test of the null itself.
UNCOUPLED = [
    *(Case(name, draw) for name, draw in SLOW.items()),
    *(Case(f"{name}, in halves", draw, HALVES) for name, draw in SLOW.items()),
    Case(
        "2 rhythms with shared noise", lambda r: made.autoregression(r, 1500, RHYTHMS, 0.8)[:, :2]
    ),
    Case("two groups, 12 variables", lambda r: made.two_groups(r, 1000, 12), has_complex=True),
    Case("two groups, 16 variables", lambda r: made.two_groups(r, 1000, 16), has_complex=True),
    Case("mains hum", lambda r: apart(r) + 10 * made.wave(r, 1500, 4, 5)),
    Case("a season", lambda r: apart(r) + 3 * made.wave(r, 1500, 4, 12)),
    Case("a shared trend", lambda r: apart(r) + np.arange(1500)[:, None] * r.normal(0, 0.005, 4)),
    Case("a shared spike", lambda r: apart(r) + np.eye(1500)[:, [700]] * r.normal(0, 1e4, 4)),
    Case("trials at levels of their own", with_trials, ("--trial-column=1",)),
    Case("shared bursts, in halves", lambda r: with_bursts(r, 1500), HALVES),
    Case(
        "a lag of 8, in halves",
        lambda r: made.independent(r, 1500, [0.9] * 4),
        (*HALVES, "--lag=8"),
    ),
    Case("long: shared noise, in halves", lambda r: apart(r, 5000, 0.8), HALVES),
    Case("long: shared bursts, in halves", lambda r: with_bursts(r, 5000), HALVES),
    Case(
        "long: 4 with memory 0.97, in halves",
        lambda r: made.independent(r, 5000, [0.97] * 4),
        HALVES,
    ),
    Case(
        "long: 14 rhythms with shared noise, in halves",
        lambda r: made.autoregression(r, 5000, made.rhythms(range(6, 20)), 0.5),
        HALVES,
    ),
    Case("long: drifting hum", lambda r: apart(r, 15_000) + 10 * made.wave(r, 15_000, 4, 5, 0.001)),
]
MIXED = [
    Case("2 mixed sources", lambda r: made.mixed(made.independent(r, 1500, [0.9, 0.2]))),
    Case("4 mixed sources", lambda r: made.mixed(made.independent(r, 1500, [0.9, 0.2, 0.6, 0.4]))),
    Case("4 mixed rhythms", lambda r: made.mixed(made.autoregression(r, 1500, RHYTHMS))),
    Case(
        "long: 14 mixed rhythms",
        lambda r: made.mixed(made.autoregression(r, 5000, made.rhythms(range(6, 34, 2)))),
    ),
]
MIXED_RING = Case(
    "a mixed ring with coupling 0.25, 2,000 rows",
    lambda r: made.mixed(made.autoregression(r, 2000, [made.ring(4, 0.25)])),
)
COUPLED = [
    ring("a ring with coupling 0.1, 1,000 rows, in halves", 0.1, 1000, HALVES),
    ring("a ring with coupling 0.1, 1,000 rows", 0.1, 1000),
    ring("a ring with coupling 0.25, 1,500 rows", 0.25, 1500),
    ring("long: a ring with coupling 0.1, 5,000 rows", 0.1, 5000),
]


def kept_runs(
    name: str, count: int, run: Callable[[Generator, int, str], Metrics]
) -> list[Metrics]:
    """`run` is given a generator, its seed and a scratch folder, unless its answer was kept."""
    folder = ROOT / "target/calibration" / hashlib.sha256(PHISCOPE.read_bytes()).hexdigest()[:16]
    folder.mkdir(parents=True, exist_ok=True)
    key = zlib.crc32(name.encode())
    with (folder / f"{key}.jsonl").open("a+") as kept, tempfile.TemporaryDirectory() as scratch:
        kept.seek(0)
        done = [json.loads(line) for line in kept]
        for seed in range(len(done), count):
            done.append(run(np.random.default_rng([key, seed]), seed, scratch))
            print(json.dumps(done[-1]), file=kept, flush=True)
    return done[:count]


def runs(case: Case) -> list[Metrics]:
    def one(random: Generator, seed: int, scratch: str) -> Metrics:
        np.save(path := Path(scratch) / "draw.npy", case.draw(random))
        run = phiscope("phi", path, "--lags=0", f"--seed={seed}", "--threads=1", *case.flags)
        return dict(run.report["metrics"])

    return kept_runs(case.name, DRAWS, one)


def percent(all_runs: list[Metrics], holds: Callable[[Metrics], bool]) -> float:
    return 100 * sum(map(holds, all_runs)) / len(all_runs)


def coupling_row(case: Case) -> Row:
    own = runs(case)
    covered = percent(own, lambda run: run["phi_low_bits"] <= case.truth <= run["phi_high_bits"])
    mean = np.mean([run["phi_corrected_bits"] for run in own])
    remarks = [f"{covered:g} % covered", f"{mean:.4f} bits for {case.truth:.4f}"]
    if not case.truth and not case.has_complex:
        remarks.append(f"{percent(own, lambda run: run['complex_p_value'] <= 0.05):g} % complexes")
    if large := percent(own, lambda run: run["phi_null"] == "large-sample"):
        remarks.append(f"{large:g} % by the large-sample null")
    goal = "≤ 8 %" if not case.truth else "≥ 80 %" if case.flags == HALVES else ""
    rate = percent(own, lambda run: run["phi_p_value"] <= 0.05)
    return Row(f"p ≤ 0.05: {case.name}", "%", rate, target=goal, remark=", ".join(remarks))


def mixing_row(case: Case) -> Row:
    rate = percent(runs(case), lambda run: run["verdict"] == "coupled")
    return Row(f"coupled: {case.name}", "%", rate, target="≤ 8 %" if case in MIXED else "")


def rows(words: tuple[str, ...] = ("",)) -> Iterator[Row]:
    for cases, row in [(UNCOUPLED + COUPLED, coupling_row), ([*MIXED, MIXED_RING], mixing_row)]:
        yield from (row(case) for case in cases if any(word in case.name for word in words))


if __name__ == "__main__":
    for line in rows(tuple(sys.argv[1:]) or ("",)):
        print(f"{line.work}: {line.ours:g} % {line.remark}", flush=True)
