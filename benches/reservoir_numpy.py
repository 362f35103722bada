"""The reservoir with both channels and all three instruments, as a NumPy user would write it for
speed: float32, many segments to a product, one pass over each text, and BLAS's symmetric update.
"""

import time
from collections.abc import Iterator

import numpy as np
import scipy.linalg
import scipy.optimize
import scipy.sparse
import scipy.sparse.linalg
from scipy.linalg.blas import ssyrk

from harness import symbols

SEGMENTS, WARM_UP, WIDTH, WINDOW, LAGS = 250, 200, 64, 32, 20
STEPS_IN_A_BLOCK = 20
ONE_HOT = np.eye(27, dtype=np.float32)


class Reservoir:
    def __init__(self, units: int) -> None:
        self.units = units
        self.random = random = np.random.default_rng(0)
        sources = np.concatenate([random.choice(units, 10, replace=False) for _ in range(units)])
        entries = (random.uniform(-1, 1, 10 * units), sources, 10 * np.arange(units + 1))
        matrix = scipy.sparse.csr_array(entries, shape=(units, units))
        radius = abs(scipy.sparse.linalg.eigs(matrix, 6, return_eigenvectors=False)).max()
        self.recurrent = (0.95 / radius * matrix).astype(np.float32)
        inputs = random.uniform(-1, 1, (units, 27)) + 0.2 * random.uniform(-1, 1, (units, 1))
        self.project = self.gaussian(3 * WIDTH, units)
        self.pairs = random.choice(units, 32, replace=False)[np.array(np.triu_indices(32))]
        # The input and both channels return through one product.
        maps = [inputs, self.gaussian(units, WIDTH), self.gaussian(units, 528)]
        self.back = np.hstack(maps).astype(np.float32)

    def gaussian(self, rows: int, columns: int) -> np.ndarray:
        return self.random.normal(0, columns**-0.5, (rows, columns)).astype(np.float32)

    def blocks(self, text: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Yields [h; 1] a row each, and where in the text each row stands."""
        length = len(text) // SEGMENTS
        starts = length * np.arange(SEGMENTS)
        h = np.zeros((self.units, SEGMENTS), np.float32)
        keys, values = np.zeros((2, SEGMENTS, WINDOW, WIDTH), np.float32)
        block = np.ones((STEPS_IN_A_BLOCK, SEGMENTS, self.units + 1), np.float32)
        for step in range(-WARM_UP, length):
            query, key, value = np.split(h.T @ self.project.T, 3, axis=1)
            keys[:, step % WINDOW], values[:, step % WINDOW] = key, value
            odds = np.exp((keys @ query[:, :, None])[:, :, 0] / 8)
            mix = ((odds / odds.sum(1, keepdims=True))[:, None] @ values)[:, 0]
            terms = [ONE_HOT[text[starts + step]].T, mix.T, h[self.pairs[0]] * h[self.pairs[1]]]
            drive = self.back @ np.vstack(terms)
            drive += self.recurrent @ h
            h = np.tanh(drive, out=drive)
            if step >= 0:
                block[step % STEPS_IN_A_BLOCK, :, :-1] = h.T
                if (step + 1) % STEPS_IN_A_BLOCK == 0:
                    steps = np.arange(step + 1 - STEPS_IN_A_BLOCK, step + 1)
                    yield block.reshape(-1, self.units + 1), (steps[:, None] + starts).ravel()


def ridge(gram: np.ndarray, cross: np.ndarray, penalty: float) -> np.ndarray:
    return scipy.linalg.solve(gram + penalty * np.eye(len(gram)), cross, assume_a="pos")


def bits_per_character(scores: np.ndarray, following: np.ndarray) -> float:
    scores = scores - scores.max(1, keepdims=True)
    truth = scores[np.arange(len(scores)), following].mean()

    def loss(log_temperature: float) -> float:
        sharpness = np.float32(np.exp(-log_temperature))
        return float(np.log(np.exp(scores * sharpness).sum(1)).mean() - truth * sharpness)

    fit = scipy.optimize.minimize_scalar(loss, bounds=(-7, 4.6), options={"xatol": 1e-2})
    return fit.fun / np.log(2)


def decode_depth(states: np.ndarray, text: np.ndarray) -> float:
    cut = len(text) * 7 // 10
    past = text[np.arange(len(text))[:, None] - np.arange(LAGS)]
    width = states.shape[1]
    gram, cross = np.zeros((width, width), order="F"), np.zeros((width, 27 * LAGS))
    for rows in np.array_split(np.arange(cut), 50):
        block = states[rows[0] : rows[-1] + 1]
        gram += ssyrk(1, block.T).astype(float)
        cross += (block.T @ ONE_HOT[past[rows]].reshape(len(rows), -1)).astype(float)
    decoder = ridge(gram, cross, 1e-7 * gram.diagonal().mean()).astype(np.float32)
    guesses = (states[cut:] @ decoder).reshape(-1, LAGS, 27).argmax(2)
    accuracy = (guesses == past[cut:]).mean(0)
    lag = int(np.argmax(accuracy < 0.5))
    return lag + (accuracy[lag - 1] - 0.5) / (accuracy[lag - 1] - accuracy[lag])


def phi(projected: np.ndarray) -> float:
    def log_determinant(z: np.ndarray) -> float:
        fitted, held_out = z[:80_000], z[80_000:]
        gram = fitted[:-1].T @ fitted[:-1]
        weights = ridge(gram, fitted[:-1].T @ fitted[1:], 1e-10 * gram.diagonal().mean())
        return np.linalg.slogdet(np.cov((held_out[1:] - held_out[:-1] @ weights).T))[1]

    z = projected.astype(float) - projected.mean(0)
    apart = log_determinant(z[:, :50]) + log_determinant(z[:, 50:])
    return (apart - log_determinant(z)) / (2 * np.log(2))


def timed(units: int, train_chars: int, valid_chars: int) -> tuple[float, list[float]]:
    """The seconds taken, and validation bpc, depth and Φ."""
    train, valid = symbols("train", train_chars), symbols("valid", valid_chars)
    start = time.perf_counter()
    reservoir = Reservoir(units)
    gram, cross = np.zeros((units + 1, units + 1), order="F"), np.zeros((units + 1, 27))
    following = np.roll(train, -1)
    for block, positions in reservoir.blocks(train):
        gram += ssyrk(1, block.T).astype(float)
        cross += (block.T @ ONE_HOT[following[positions]]).astype(float)
    readout = ridge(gram, cross, 0.01).astype(np.float32)

    states = np.empty((valid_chars, units + 1), np.float32)
    for block, positions in reservoir.blocks(valid):
        states[positions] = block
    figures = [
        bits_per_character(states[:-1] @ readout, valid[1:]),
        decode_depth(states, valid),
        phi(states[:100_000, :-1] @ reservoir.gaussian(100, units).T),
    ]
    return time.perf_counter() - start, figures
