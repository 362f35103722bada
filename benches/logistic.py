"""The logistic readout beside the same recipe in NumPy.

The peer holds every state, which is 10 GB at 1,024 units.
"""

import time
from collections.abc import Iterator

import numpy as np

from harness import Row, peer, phiscope, symbols, text8
from reservoir_numpy import SEGMENTS, WARM_UP, Reservoir

BATCH, LEARNING_RATE, EPOCHS, PATIENCE = 8192, 3e-3, 20, 3
WHITENED_EPOCHS = 2
# Units, training characters, and the goals for the same recipe and for the same bpc.
RUNS = [(256, 300_000, "", ""), (1000, 500_000, "", ""), (1024, 2_000_000, "3×", "6×")]


def examples(reservoir: Reservoir, text: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """[h; 1] a row each, and the character after each."""
    length = (len(text) - 1) // SEGMENTS
    starts, inputs = length * np.arange(SEGMENTS), reservoir.back[:, :27].copy()
    h = np.zeros((reservoir.units, SEGMENTS), np.float32)
    states = np.ones((length, SEGMENTS, reservoir.units + 1), np.float32)
    for step in range(-WARM_UP, length):
        drive = reservoir.recurrent @ h
        drive += inputs @ np.eye(27, dtype=np.float32)[:, text[starts + step]]
        h = np.tanh(drive, out=drive)
        if step >= 0:
            states[step, :, :-1] = h.T
    following = text[np.arange(1, length + 1)[:, None] + starts]
    return states.reshape(-1, reservoir.units + 1), following.ravel()


def softmax(weights: np.ndarray, states: np.ndarray) -> np.ndarray:
    """A column for each state, so that the sums run along memory."""
    odds = np.ascontiguousarray((states @ weights).T)
    odds -= odds.max(0)
    np.exp(odds, out=odds)
    odds /= odds.sum(0)
    return odds


def numpy_fit(units: int, characters: int, epochs: int) -> tuple[float, float]:
    """The seconds taken, and the best validation bpc."""
    texts = symbols("train", characters), symbols("valid", characters // 4)
    start = time.perf_counter()
    reservoir = Reservoir(units)
    (states, following), (valid_states, valid_following) = (
        examples(reservoir, text) for text in texts
    )
    weights, mean, square = np.zeros((3, units + 1, 27), np.float32)
    buffer, step, curve = np.empty((BATCH, units + 1), np.float32), 0, []
    for _ in range(epochs):
        order = reservoir.random.permutation(len(states))
        for rows in np.split(order, range(BATCH, len(order), BATCH)):
            batch = np.take(states, rows, axis=0, out=buffer[: len(rows)], mode="clip")
            errors = softmax(weights, batch)
            errors[following[rows], np.arange(len(rows))] -= 1
            gradient = batch.T @ errors.T / len(rows)
            gradient /= max(1, np.linalg.norm(gradient))
            step += 1
            mean += 0.1 * (gradient - mean)
            square += 0.001 * (gradient**2 - square)
            weights -= (
                LEARNING_RATE
                / (1 - 0.9**step)
                * mean
                / (np.sqrt(square / (1 - 0.999**step)) + 1e-8)
            )
        shares = softmax(weights, valid_states)[valid_following, np.arange(len(valid_states))]
        curve.append(float(-np.log2(shares).mean()))
        if len(curve) - 1 - np.argmin(curve) >= PATIENCE:
            break
    return time.perf_counter() - start, min(curve)


def rows() -> Iterator[Row]:
    for units, characters, recipe_goal, bpc_goal in RUNS:
        seconds, theirs = peer(numpy_fit, units, characters, EPOCHS)
        common = [
            "reservoir",
            "--measure=logistic",
            f"--corpus={text8()}",
            "--backend=cpu",
            f"--units={units}",
        ]
        common += [
            f"--train-chars={characters}",
            f"--valid-chars={characters // 4}",
            "--test-chars=0",
            "--batch=8192",
        ]
        work = f"logistic fit, {units} units, {characters / 1e6:g}M characters"
        ways: list[tuple[str, list[str], str]] = [(work, [], recipe_goal)]
        if bpc_goal:
            whitened = ["--whitening=on", f"--epochs={WHITENED_EPOCHS}"]
            ways.append((f"the same, whitened, in {WHITENED_EPOCHS} epochs", whitened, bpc_goal))
        for work, flags, goal in ways:
            run = phiscope(*common, *flags)
            ours = run.report["metrics"]["logistic_valid_bpc"]
            remark = f"bpc {ours:.4f} and {theirs:.4f}, {run.peak_mb:.0f} MB"
            yield Row(work, "s", run.seconds, seconds, "NumPy, the papers' recipe", goal, remark)
