"""Simulated recordings whose truth is known. Each is a row a moment and a column a variable."""

from collections.abc import Sequence

import numpy as np
import scipy.linalg
import scipy.signal
from numpy.random import Generator

BURN_IN = 500
HERTZ = 250


def noise(random: Generator, rows: int, variables: int, shared: float = 0) -> np.ndarray:
    """Of unit variance, and with the correlation `shared` between any two columns."""
    common = random.standard_normal((rows, 1))
    return (1 - shared) ** 0.5 * random.standard_normal((rows, variables)) + shared**0.5 * common


def autoregression(
    random: Generator, rows: int, weights: Sequence[np.ndarray], shared: float = 0
) -> np.ndarray:
    """`weights` has a matrix for each past row, the latest first."""
    states = noise(random, BURN_IN + rows, len(weights[0]), shared)
    order, all_weights = len(weights), np.hstack(weights[::-1])
    for row in range(order, len(states)):
        states[row] += all_weights @ states[row - order : row].ravel()
    return states[BURN_IN:]


def independent(
    random: Generator, rows: int, memories: Sequence[float], shared: float = 0
) -> np.ndarray:
    return autoregression(random, rows, [np.diag(memories)], shared)


def ring(variables: int, coupling: float, memory: float = 0.4) -> np.ndarray:
    """The weights of nodes that are each driven by the next."""
    return memory * np.eye(variables) + coupling * np.roll(np.eye(variables), 1, 1)


def rhythms(hertz: Sequence[float], damping: float = 0.95) -> list[np.ndarray]:
    turns = 2 * damping * np.cos(2 * np.pi * np.array(hertz) / HERTZ)
    return [np.diag(turns), -(damping**2) * np.eye(len(hertz))]


def two_groups(random: Generator, rows: int, variables: int) -> np.ndarray:
    """Each is densely coupled within, and nothing joins them."""
    groups = [random.standard_normal((variables // 2,) * 2) for _ in range(2)]
    scaled = [0.8 * group / abs(np.linalg.eigvals(group)).max() for group in groups]
    return autoregression(random, rows, [scipy.linalg.block_diag(*scaled)])


def mixed(sources: np.ndarray) -> np.ndarray:
    """Each sensor has its own source, and half of every other."""
    return sources @ (0.5 + 0.5 * np.eye(sources.shape[1]))


def wave(
    random: Generator, rows: int, variables: int, period: float, drift: float = 0
) -> np.ndarray:
    """One wave of amplitude 1, in a phase of its own in each column. Its frequency may drift."""
    wander = drift * np.sin(2 * np.pi * (3 * np.arange(rows) / rows + random.random()))
    angles = 2 * np.pi * np.cumsum((1 + wander) / period)
    return np.sin(angles[:, None] + random.uniform(0, 1, variables))


def eeg(random: Generator, rows: int, channels: int) -> np.ndarray:
    """Coupled rhythms on a 1/f background, mixed by neighbours, with hum, drift and a spike."""
    latest, earlier = rhythms(random.uniform(6, 25, channels).tolist(), 0.9)
    sources = autoregression(random, rows, [latest + ring(channels, 0.01, 0), earlier])
    for memory in (0.5, 0.9, 0.98):
        background = scipy.signal.lfilter([1], [1, -memory], noise(random, rows, channels), 0)
        sources += 4 * (1 - memory**2) ** 0.5 * background
    places = np.arange(channels)
    sensors = sources @ 0.5 ** abs(places - places[:, None]) + noise(random, rows, channels)
    sensors += 20 * wave(random, rows, channels, HERTZ / 50, drift=0.0005)
    sensors += np.linspace(0, 1, rows)[:, None] * random.normal(0, 30, channels)
    sensors[rows // 3] += 5000
    return sensors
