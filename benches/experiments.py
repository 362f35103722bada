"""A run of each experiment, on which the Python package and the npm library are timed."""

import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from harness import PHISCOPE

RING = "A=B^F;B=C^A;C=D^B;D=E^C;E=F^D;F=A^E"
# Each takes about a second on the command line.
SETTINGS: dict[str, dict[str, Any]] = {
    "reservoir": {"units": 512},
    "forecast": {"units": 512, "steps": 50_000},
    "phi": {},
    "group": {"paired": "rest,task"},
    "atoms": {},
    "agent": {"episodes": 60},
    "adapt": {"updates": 30},
    "iit": {"gates": RING, "noise": 0.1, "state": "all", "measure": "structure"},
    "ngram": {"order": 12, "smoothing": "kneser-ney"},
    "transformer": {"steps": 100},
    "scoreboard": {"units": 256, "epochs": 4, "steps": 100},
    "proxies": {},
    "calibrate": {"networks": 20},
}
# The names and the shapes of the tables that each reads.
TABLES = {
    "phi": {"data": (50_000, 12)},
    "group": {f"sub-{n}_{own}": (5000, 8) for n in range(8) for own in ("rest", "task")},
    "atoms": {"data": (20_000, 200)},
}


def write_tables(name: str, folder: Path) -> list[Path]:
    random, files = np.random.default_rng(0), []
    for table, shape in TABLES.get(name, {}).items():
        files.append(folder / f"{table}.npy")
        np.save(files[-1], random.standard_normal(shape))
    return files


def words(name: str, files: list[Path]) -> list[str]:
    """What follows `phiscope` on the command line."""
    return [name, *map(str, files), *(f"--{key}={value}" for key, value in SETTINGS[name].items())]


def timed(call: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    result = call()
    return time.perf_counter() - start, result


def command_line_seconds(*arguments: str) -> float:
    """From starting its process, which prints only its summary, and no JSON."""
    return timed(lambda: subprocess.run([PHISCOPE, *arguments], capture_output=True, check=True))[0]
