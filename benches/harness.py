"""What every benchmark shares: running phiscope, the page and a peer, and a row of the table."""

import json
import multiprocessing
import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

ROOT = Path(__file__).parent.parent
PHISCOPE = ROOT / "target/release/phiscope"


@dataclass
class Row:
    """A line of the table. Both sides are in `unit`. One that ends in "/s" is a rate."""

    work: str
    unit: str
    ours: float
    peer: float | None = None
    peer_name: str = ""
    target: str = ""
    remark: str = ""


@dataclass
class Run:
    report: dict[str, Any]
    seconds: float
    """Of the whole process, from start to exit."""
    peak_mb: float


def phiscope(*arguments: object) -> Run:
    """Runs the command line once."""
    start = time.perf_counter()
    # GNU time, since a child of this process would report this process's peak as its own.
    command = ["time", "--format=%M", str(PHISCOPE), *map(str, arguments), "--json"]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(done.stderr)
    peak_mb = int(done.stderr.split()[-1]) * 1024 / 1e6
    return Run(json.loads(done.stdout), time.perf_counter() - start, peak_mb)


def page(script: str, *arguments: object) -> Any:
    """Runs `benches/page/SCRIPT.js`, which drives the built site in Chromium and prints JSON."""
    command = ["node", f"benches/page/{script}.js", *map(str, arguments)]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True, cwd=ROOT).stdout)


def peer(function: Callable[..., Any], *arguments: object) -> Any:
    """Calls a function in a fresh process, so that no peer's threads or memory outlive its turn."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(function, arguments)


@cache
def text8() -> Path:
    """`$TEXT8`, a folder of the three splits or the whole file; or else the downloaded corpus."""
    return Path(
        os.environ.get("TEXT8") or subprocess.check_output([PHISCOPE, "text8"], text=True).strip()
    )


def symbols(split: str, count: int) -> np.ndarray:
    """The start of a split of text8, with space as 0 and a to z as 1 to 26."""
    if text8().is_dir():
        letters = np.fromfile(text8() / f"{split}.txt", np.uint8, count)
    else:
        start = {"train": 0, "valid": 90_000_000, "test": 95_000_000}[split]
        letters = np.fromfile(text8(), np.uint8, count, offset=start)
    return np.where(letters == ord(" "), 0, letters.astype(np.int64) - ord("a") + 1)
