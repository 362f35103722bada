"""The core's experiments and their settings tables, in Python's spelling."""

import json
import keyword
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from . import _native

Text: TypeAlias = str | float | Sequence[Any]
"""A setting that a flag would spell out. A list is joined by commas, and a list of lists by `;`."""


@dataclass(frozen=True)
class Setting:
    name: str
    help: str
    default: str
    allowed: str
    kind: dict[str, Any]
    is_input: bool


@dataclass(frozen=True)
class Experiment:
    name: str
    about: str
    settings: dict[str, Setting]
    """By their keywords."""
    presets: dict[str, str]
    argument: str | None
    """The input that may be given without its keyword."""
    needs_argument: bool
    for_several: str | None
    """The experiment that takes several recordings in that input's place. It may be this one."""
    saves: bool
    predicts: bool


def _identifier(name: str) -> str:
    return name.replace("-", "_") + "_" * keyword.iskeyword(name)


def _experiment(entry: dict[str, Any]) -> Experiment:
    settings = {
        _identifier(row["name"]): Setting(
            **{field: row[field] for field in ["name", "help", "default", "allowed", "kind"]},
            is_input=row["pinned_by"] is not None,
        )
        for row in entry["rows"]
    }
    return Experiment(
        **{
            field: entry[field]
            for field in ["name", "about", "needs_argument", "saves", "predicts"]
        },
        settings=settings,
        presets={preset["name"]: preset["label"] for preset in entry["presets"]},
        argument=entry["argument"] and _identifier(entry["argument"]),
        for_several=entry["for_several"] and _identifier(entry["for_several"]),
    )


EXPERIMENTS = {
    _identifier(entry["name"]): _experiment(entry) for entry in json.loads(_native.describe())
}
