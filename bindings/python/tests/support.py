"""What the tests share."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np

ROOT = Path(__file__).parents[3]
COMMAND = Path(sys.executable).with_name("phiscope")


def chain(rows: int = 600, drive: float = 0.4, seed: int = 0) -> np.ndarray:
    """Three channels, each of which drives the next."""
    values = np.random.default_rng(seed).standard_normal((rows, 3))
    for now in range(1, rows):
        values[now] += (0.3 * np.eye(3) + drive * np.eye(3, k=-1)) @ values[now - 1]
    return values


def as_trials(values: np.ndarray, count: int) -> np.ndarray:
    """Trials × channels × time."""
    return values.reshape(count, -1, values.shape[1]).swapaxes(1, 2)


def report_of(*words: object, **options: Any) -> dict[str, Any]:
    """What a program prints as JSON."""
    return json.loads(subprocess.check_output(list(map(str, words)), **options))


def figures(report: dict[str, Any]) -> list[Any]:
    return [report["metrics"], report["series"], report["figures"]]
