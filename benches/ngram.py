"""N-grams, counted and scored, beside NumPy."""

import time
from collections.abc import Iterator

import numpy as np

from harness import Row, peer, phiscope, symbols, text8

ALPHAS, DISCOUNT = [0.005, 0.02, 0.1, 0.5, 1], 0.85
# Smoothing, order, and training characters at most.
RUNS = [
    ("add-alpha", 3, 2_000_000),
    ("add-alpha", 5, 2_000_000),
    ("kneser-ney", 7, 200_000),
    ("kneser-ney", 7, 2_000_000),
    ("kneser-ney", 12, 2_000_000),
]


def grams(text: np.ndarray, order: int) -> np.ndarray:
    """Each n-gram as a number in base 27."""
    codes = text[: len(text) - order + 1].copy()
    for offset in range(1, order):
        codes *= 27
        codes += text[offset:][: len(codes)]
    return codes


def add_alpha(train: np.ndarray, valid: np.ndarray, order: int) -> float:
    """With a dense table, which is the fastest way while 27ⁿ fits."""
    counts = np.bincount(grams(train, order), minlength=27**order)
    count, total = (
        counts[(asked := grams(valid, order))],
        counts.reshape(-1, 27).sum(1)[asked // 27],
    )
    return min(-np.log2((count + alpha) / (total + 27 * alpha)).mean() for alpha in ALPHAS)


def kneser_ney(train: np.ndarray, valid: np.ndarray, order: int) -> float:
    def find(keys: np.ndarray, asked: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        places = np.searchsorted(keys, asked).clip(max=len(keys) - 1)
        return places, keys[places] == asked

    levels = [np.unique(grams(train, order), return_counts=True)]
    for length in range(order - 1, 0, -1):
        levels.append(np.unique(levels[-1][0] % 27**length, return_counts=True))
    # Each different n-gram is looked up once.
    asked, weights = np.unique(grams(valid, order), return_counts=True)
    shares = np.full(len(asked), 1 / 27)
    for length, (keys, counts) in enumerate(reversed(levels), 1):
        firsts = np.flatnonzero(np.diff(keys // 27, prepend=-1))
        context, is_known = find(keys[firsts] // 27, asked % 27**length // 27)
        gram, was_seen = find(keys, asked % 27**length)
        spared = DISCOUNT * np.diff(firsts, append=len(keys))[context] * shares
        own = was_seen * (counts[gram] - DISCOUNT)
        shares = np.where(
            is_known, (own + spared) / np.add.reduceat(counts, firsts)[context], shares
        )
    return -np.average(np.log2(shares), weights=weights)


def numpy_run(smoothing: str, order: int, characters: int) -> tuple[float, float]:
    train, valid = symbols("train", characters), symbols("valid", 500_000)
    start = time.perf_counter()
    bpc = {"add-alpha": add_alpha, "kneser-ney": kneser_ney}[smoothing](train, valid, order)
    return time.perf_counter() - start, bpc


def rows() -> Iterator[Row]:
    for smoothing, order, most in RUNS:
        text = [
            f"--corpus={text8()}",
            f"--train-chars={most}",
            "--valid-chars=500000",
            "--test-chars=0",
        ]
        run = phiscope("ngram", f"--smoothing={smoothing}", f"--order={order}", *text)
        characters = run.report["corpus"]["train_chars"]
        seconds, theirs = peer(numpy_run, smoothing, order, characters)
        work = f"{smoothing} {order}-gram, {characters / 1e6:g}M characters, once read"
        remark = (
            f"bpc {run.report['metrics']['valid_bpc']:.4f} and {theirs:.4f}, {run.peak_mb:.0f} MB"
        )
        yield Row(work, "ms", run.report["seconds"] * 1e3, seconds * 1e3, "NumPy", "2×", remark)
