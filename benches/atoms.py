"""Every pair's information atoms, beside NumPy: a loop over the pairs, and all of them at once."""

import itertools
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import recordings as made
from harness import Row, peer, phiscope

SOURCES = [[0], [1], [0, 1]]
"""Of a pair's past or present: x, y and both."""
UNDER = np.array([[1, 0, 0, 0], [1, 1, 0, 0], [1, 0, 1, 0], [1, 1, 1, 1]])
"""Which of redundancy, x, y and synergy lie at or under each."""
INVERSION = np.linalg.inv(np.kron(UNDER, UNDER))


def atoms_of(joint: np.ndarray) -> np.ndarray:
    """From the covariance of a pair's past and present, or from a stack of them."""

    def size(of: list[int]) -> np.ndarray:
        return np.asarray(np.linalg.slogdet(joint[..., of, :][..., of])[1] / np.log(2))

    presents = [[own + 2 for own in source] for source in SOURCES]
    sizes = {tuple(own): size(own) for own in SOURCES + presents}
    told = np.array([[sizes[*a] + sizes[*b] - size(a + b) for b in presents] for a in SOURCES]) / 2
    told = np.concatenate([told[:2].min(0, keepdims=True), told])
    told = np.concatenate([told[:, :2].min(1, keepdims=True), told], 1)
    return np.asarray(INVERSION @ told.reshape(16, -1))


def with_numpy(path: Path, is_loop: bool) -> tuple[float, np.ndarray]:
    start, rows = time.perf_counter(), np.load(path)
    count, joint = rows.shape[1], np.cov(rows[:-1], rows[1:], rowvar=False)
    pairs = np.array(list(itertools.combinations(range(count), 2)))
    places = np.c_[pairs, pairs + count]
    if is_loop:
        atoms = np.hstack([atoms_of(joint[np.ix_(own, own)]) for own in places])
    else:
        atoms = atoms_of(joint[places[:, :, None], places[:, None, :]])
    return time.perf_counter() - start, atoms


def rows() -> Iterator[Row]:
    for variables, length in [(200, 1200), (632, 1200), (200, 12_000)]:
        weights, random = [made.ring(variables, 0.2)], np.random.default_rng(0)
        with tempfile.TemporaryDirectory() as folder:
            np.save(
                path := Path(folder) / "a.npy", made.autoregression(random, length, weights, 0.3)
            )
            run = phiscope("atoms", path, "--clean=off")
            cleaned = phiscope("atoms", path)
            names = ["t".join(ways) for ways in itertools.product("rxys", repeat=2)]
            ours = np.array([run.report["series"][f"pair_{name}_bits"] for name in names])
            for is_loop, name in [(True, "NumPy, a loop"), (False, "NumPy, all at once")]:
                seconds, theirs = peer(with_numpy, path, is_loop)
                remark = (
                    f"{cleaned.seconds:.3f} s for the process with its cleaning and JSON, "
                    f"{cleaned.peak_mb:.0f} MB; within {abs(ours - theirs).max():.0e} bits"
                )
                goal = "< 0.2 s, 50×" if is_loop and (variables, length) == (200, 1200) else ""
                work = f"atoms of {variables} variables × {length:,} rows"
                yield Row(work, "s", cleaned.report["seconds"], seconds, name, goal, remark)
