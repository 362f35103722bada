"""Python, the npm library and the command line give the same figures for the same input."""

import json
import os

import numpy as np
import pytest

import phiscope
from phiscope._registry import EXPERIMENTS
from support import ROOT, chain, figures, report_of

pytestmark = pytest.mark.in_checkout

NATIVE = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "release/phiscope"
TEXT = {"train-chars": 3000, "valid-chars": 1000, "test-chars": 1000}
SUBJECTS = {
    f"{subject}-{condition}": chain(300, drive, seed=10 * subject + len(str(drive)))
    for subject in range(3)
    for condition, drive in [("rest", 0.25), ("task", 0.5)]
}
# Each experiment's settings, and the arrays that some of its other settings name.
CASES = {
    "reservoir": ({"units": 16, "measure": "ridge,phi", **TEXT}, {}),
    "forecast": ({"units": 16, "measure": "forecast,baselines"}, {"signal": chain()}),
    "phi": ({"lags": 2, "atoms": "on"}, {"data": chain().astype(np.float32)}),
    "group": ({"paired": "rest,task"}, {"data": SUBJECTS}),
    "atoms": ({}, {"data": chain()}),
    "agent": ({"episodes": 2, "layers": 1}, {}),
    "adapt": ({"model": "practised", "cell": "gru"}, {}),
    "iit": ({"state": "100"}, {"weights": np.random.default_rng(0).normal(size=(3, 3))}),
    "ngram": ({"order": 3, **TEXT}, {}),
    "transformer": ({"steps": 2, "width": 4, "context": 8, "batch": 2, **TEXT}, {}),
    "scoreboard": ({"units": 128, "steps": 1, "epochs": 1, "context": 8, "batch": 2, **TEXT}, {}),
    "proxies": ({"systems": 3, "nodes": 3}, {}),
    "calibrate": ({"networks": 3, "nodes": 3, "states": 1}, {}),
}
NPM = """
import { readFileSync as read } from "node:fs";
const [library, name, settings, files] = JSON.parse(process.argv[1]);
const run = (await import(library))[name];
const { data, signal, weights } = files;
const several = () => Object.fromEntries(data.map((file) => [file, read(file)]));
const options = signal ? { table: read(signal[0]) } : weights ? { weights: read(weights[0]) } : {};
const first = data ? [data.length > 1 ? several() : read(data[0])] : [];
console.log(JSON.stringify(await run(...first, settings, options)));
"""


def leaves(value, path=""):
    if not isinstance(value, dict | list):
        return {path: value}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {
        place: leaf for key, own in items for place, leaf in leaves(own, f"{path}/{key}").items()
    }


def test_speed_times_the_cpu():
    assert phiscope.speed(units=16, train_chars=1000).metrics["plain_cpu_seconds"] > 0


# Times are never the same twice.
@pytest.mark.parametrize("name", [name for name in EXPERIMENTS if name != "speed"])
def test_every_experiment(name, tmp_path):
    settings, arrays = CASES[name]
    files, words = {}, [f"--{key}={value}" for key, value in settings.items()]
    for key, given in arrays.items():
        named = given if isinstance(given, dict) else {key: given}
        for file, array in named.items():
            with open(tmp_path / file, "wb") as out:
                np.save(out, array)
        files[key] = list(named)
        words += named if key == EXPERIMENTS[name].argument else [f"--{key}={key}"]

    python = getattr(phiscope, name)(**settings, **arrays).report
    assert python["metrics"]
    assert figures(python) == figures(report_of(NATIVE, name, *words, "--json", cwd=tmp_path))
    call = json.dumps([(ROOT / "pkg/index.js").as_uri(), name, settings, files])
    npm = report_of("node", "--input-type=module", "--eval", NPM, call, cwd=tmp_path)
    # WebAssembly has no fused multiply-add, so its f32 sums round differently.
    found, expected = (leaves([report["metrics"], report["series"]]) for report in (npm, python))
    assert found == {
        place: pytest.approx(leaf, rel=1e-3, abs=1e-6) if isinstance(leaf, float) else leaf
        for place, leaf in expected.items()
    }
