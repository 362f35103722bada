"""Turns a call's keywords into a run of the core."""

import math
import operator
import warnings
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from . import _inputs, _native
from ._registry import EXPERIMENTS, Experiment, Setting
from ._result import Caveat, Result

MAX_THREADS = 1024
USUAL_LAYOUTS = {2: "time-channels", 3: "trials-channels-time"}


def run(name: str, keywords: dict[str, Any]) -> Result:
    """Only a public function may call it, since its warnings point at that function's caller."""
    given = {key: value for key, value in keywords.items() if value is not None}
    experiment = _experiment_for(name, given)
    threads = whole("threads", given.pop("threads", 0), MAX_THREADS)
    progress, presets = given.pop("progress", None), given.pop("preset", [])
    request = {
        "experiment": experiment.name,
        "presets": [presets] if isinstance(presets, str) else list(presets),
        "keeps_model": experiment.saves and bool(given.pop("keep_model", False)),
        "keeps_predictions": experiment.predicts and bool(given.pop("keep_predictions", False)),
    }
    if "time_step" in experiment.settings and "rate" in given:
        given["time_step"] = _time_step(given)
    request["inputs"] = _take_inputs(experiment, given)
    request["settings"] = [_pair(experiment.settings.get(key), key, given[key]) for key in given]

    result = Result(*_native.run(request, (threads, progress)))
    for note in result.notes:
        warnings.warn(note, Caveat, stacklevel=3)
    return result


def whole(name: str, value: Any, most: int) -> int:
    if not isinstance(value, int | np.integer) or not 0 <= value <= most:
        raise ValueError(f"{name} must be a whole number from 0 to {most:,}, not {value!r}")
    return operator.index(value)


def _experiment_for(name: str, given: dict[str, Any]) -> Experiment:
    """Several recordings, or a pair of conditions to compare, go to the experiment for groups."""
    experiment = EXPERIMENTS[name]
    if not experiment.argument or experiment.for_several in (None, name):
        return experiment
    data = given.get(experiment.argument)
    pair = [own.strip() for own in _text(given.get("paired", "")).split(",")]
    if (
        isinstance(data, Mapping)
        and set(pair) <= (arrays := {str(k): data[k] for k in data}).keys()
    ):
        # Its keys are conditions, so it is one recording.
        given[experiment.argument] = {condition: arrays[condition] for condition in pair}
        given.pop("paired", None)
    elif _inputs.is_several(data) or "paired" in given:
        return EXPERIMENTS[experiment.for_several or name]
    return experiment


def _time_step(given: dict[str, Any]) -> float:
    rate = given.pop("rate")
    if "time_step" in given:
        raise ValueError("rate and time_step say the same, so give only one of them")
    if not isinstance(rate, int | float | np.integer | np.floating) or not 0 < rate < math.inf:
        raise ValueError(f"rate must be a number of samples a second above 0, not {rate!r}")
    return 1 / float(rate)


def _take_inputs(experiment: Experiment, given: dict[str, Any]) -> dict[str, Any]:
    """Leaves names in the inputs' places, and gives what each name stands for."""
    channels = given.pop("channels", []) if "layout" in experiment.settings else []
    channels = channels.split(",") if isinstance(channels, str) else list(map(str, channels))
    inputs: dict[str, Any] = {}
    for key, value in list(given.items()):
        if key not in experiment.settings or not experiment.settings[key].is_input:
            continue
        is_table = key == experiment.argument
        if _inputs.is_path(value):
            given[key] = _inputs.path(value)
            continue
        if is_table and experiment.for_several == experiment.name and _inputs.is_several(value):
            named = _inputs.recordings(value)
        elif is_table and not isinstance(value, Mapping) and _inputs.is_several(value):
            raise ValueError(f"{key} must be one table, and not a list of them")
        elif isinstance(value, bytes | Mapping) or (is_table and _inputs.is_frame(value)):
            named = [(f"your {key}", value)]
        else:
            named = [(f"your {key}", array := _inputs.numbers(value))]
            if is_table and array.ndim in USUAL_LAYOUTS and "layout" in experiment.settings:
                # With it in the link, the page reads the saved array as it was read here.
                given.setdefault("layout", USUAL_LAYOUTS[array.ndim])
        given[key] = "\n".join(name for name, _ in named)
        inputs |= {name: _inputs.form(own, channels * is_table) for name, own in named}
    if channels and not any(own.get("channels") for own in inputs.values()):
        raise ValueError("channels names an array's channels. To choose a table's, use columns")
    return inputs


def _pair(setting: Setting | None, key: str, value: Any) -> tuple[str, str]:
    """The core refuses an unknown name, and says which is nearest."""
    is_number = setting is not None and setting.kind["type"] in ("whole", "real")
    # Joined by a comma, two numbers would be read as one with a decimal comma.
    return setting.name if setting else key, str(value) if is_number else _text(value)


def _text(value: Any) -> str:
    """As a flag would spell it."""
    if isinstance(value, bool | np.bool_):
        return "on" if value else "off"
    if not _is_list(value):
        return str(value)
    items = list(value)
    return (";" if any(map(_is_list, items)) else ",").join(map(_text, items))


def _is_list(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)
