"""A group study's time, and how often its verdict is wrong on groups whose truth is known.

`$STUDIES` counts the groups of each kind. Finished ones are kept as in `calibration.py`, and
`python benches/group.py WORD…` runs only the kinds that a word names.
"""

import os
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import scipy.signal
from numpy.random import Generator

import recordings as made
from calibration import Metrics, kept_runs, percent
from harness import Row, Run, page, phiscope

STUDIES = int(os.environ.get("STUDIES", "100"))


@dataclass(frozen=True)
class Condition:
    seconds: float = 10
    alpha: float = 1
    """The amplitude of each channel's alpha rhythm."""
    coupling: float = 0
    """Of each rhythm on the next, round a ring."""
    mixing: float = 0
    """The share of each neighbour's source that a sensor picks up."""

    def draw(self, random: Generator, hertz: np.ndarray, gains: np.ndarray) -> np.ndarray:
        rows, channels = int(self.seconds * made.HERTZ), len(hertz)
        latest, earlier = made.rhythms(hertz.tolist())
        weights = [latest + made.ring(channels, self.coupling, 0), earlier]
        sources = self.alpha * gains * made.autoregression(random, rows, weights)
        for memory in (0.5, 0.9, 0.98):
            noise = (1 - memory**2) ** 0.5 * made.noise(random, rows, channels)
            sources += scipy.signal.lfilter([1], [1, -memory], noise, 0)
        places = np.arange(channels)
        return np.asarray(sources @ self.mixing ** abs(places - places[:, None]))


@dataclass(frozen=True)
class Kind:
    name: str
    rest: Condition
    task: Condition
    flags: tuple[str, ...] = ()


PLAIN, MIXED = Condition(), Condition(mixing=0.5)
RING = Condition(alpha=3, coupling=0.015)
KINDS = [
    Kind("alpha tripled", PLAIN, replace(PLAIN, alpha=3)),
    Kind("alpha tripled, in halves", PLAIN, replace(PLAIN, alpha=3), ("--cut=halves",)),
    Kind("alpha tripled, and mixed", MIXED, replace(MIXED, alpha=3)),
    Kind("the same coupling, rest four times as long", replace(RING, seconds=40), RING),
    Kind("more coupling, and mixed", replace(MIXED, alpha=3), replace(RING, mixing=0.5)),
]


def write(folder: str, kind: Kind, random: Generator, subjects: int, channels: int) -> list[Path]:
    """Each subject has rhythms of its own, and a file for each condition."""
    files = []
    for subject in range(subjects):
        hertz, gains = random.uniform(8, 12, channels), random.uniform(0.03, 0.3, channels)
        for name, condition in [("rest", kind.rest), ("task", kind.task)]:
            files.append(Path(folder) / f"sub-{subject:02}_{name}.npy")
            np.save(files[-1], condition.draw(random, hertz, gains))
    return files


def study(files: list[Path], *flags: str) -> Run:
    return phiscope("phi", *files, "--paired=rest,task", *flags)


def verdict_row(kind: Kind) -> Row:
    def one(random: Generator, seed: int, scratch: str) -> Metrics:
        files = write(scratch, kind, random, subjects=20, channels=4)
        return dict(study(files, f"--seed={seed}", "--threads=1", *kind.flags).report["metrics"])

    runs = kept_runs(f"group: {kind.name}", STUDIES, one)
    differs = percent(runs, lambda run: run["difference_p_value"] <= 0.05)
    coupled = percent(runs, lambda run: run["verdict"] == "coupled")
    goal = "" if kind.rest.mixing else "≤ 8 %"
    return Row(f"p ≤ 0.05: {kind.name}", "%", differs, target=goal, remark=f"{coupled:g} % coupled")


def time_rows() -> Iterator[Row]:
    minute = replace(RING, seconds=60, mixing=0.5)
    kind = Kind("a minute", minute, replace(minute, coupling=0.005))
    for subjects in (20, 200):
        with tempfile.TemporaryDirectory() as folder:
            files = write(folder, kind, np.random.default_rng(0), subjects, channels=19)
            run, work = study(files), f"{subjects} subjects × 2 conditions × 19 channels × 60 s"
            goal = "< 90 s" if subjects == 20 else ""
            yield Row(work, "s", run.seconds, target=goal, remark=f"{run.peak_mb:.0f} MB")
            if subjects == 20:
                yield Row("the same in the page", "s", page("group", *files)["seconds"])


def rows() -> Iterator[Row]:
    yield from time_rows()
    yield from map(verdict_row, KINDS)


if __name__ == "__main__":
    for line in (
        verdict_row(own) for own in KINDS if any(word in own.name for word in sys.argv[1:])
    ):
        print(f"{line.work}: {line.ours:g} %, {line.remark}", flush=True)
