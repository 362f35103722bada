"""Reservoir plus retrieval, beside Faiss looking up the same number of keys of the same width."""

import time
from collections.abc import Iterator

import numpy as np

from harness import Row, peer, phiscope, symbols, text8

WIDTH, PROBES, NEIGHBOURS, SEGMENTS = 32, 12, 256, 500
# Units, and training and validation characters.
RUNS = [(256, 200_000, 50_000), (1024, 2_000_000, 500_000)]


def keys(text: np.ndarray) -> np.ndarray:
    """Of a small reservoir. Making them is not timed."""
    random = np.random.default_rng(0)
    inputs = random.uniform(-1, 1, (27, WIDTH))
    recurrent = random.normal(0, 0.95 / WIDTH**0.5, (WIDTH, WIDTH))
    states = [np.zeros((SEGMENTS, WIDTH))]
    for step in text.reshape(SEGMENTS, -1).T:
        states.append(np.tanh(states[-1] @ recurrent + inputs[step]))
    return np.concatenate(states[1:], dtype=np.float32)


def faiss_run(train: int, valid: int) -> float:
    """The index and the search alone: no reservoir, no readout and no mixing."""
    import faiss

    stored, asked = keys(symbols("train", train)), keys(symbols("valid", valid))
    start = time.perf_counter()
    index = faiss.index_factory(WIDTH, f"IVF{int(train**0.5)},Flat")
    index.nprobe, index.cp.niter, index.cp.max_points_per_centroid = PROBES, 6, 40
    index.train(stored)
    index.add(stored)
    for part in np.array_split(asked, 10):
        index.search(part, NEIGHBOURS)
    return time.perf_counter() - start


def rows() -> Iterator[Row]:
    for units, train, valid in RUNS:
        text = [
            f"--corpus={text8()}",
            f"--train-chars={train}",
            f"--valid-chars={valid}",
            "--test-chars=0",
        ]
        run = phiscope(
            "reservoir", f"--units={units}", "--measure=retrieval", "--backend=cpu", *text
        )
        remark = f"{run.report['metrics']['retrieval_valid_bpc']:.4f} bpc, {run.peak_mb:.0f} MB"
        work = f"retrieval, {units} units, {train / 1e6:g}M characters"
        yield Row(work, "s", run.seconds, peer(faiss_run, train, valid), "Faiss", "300 s", remark)
