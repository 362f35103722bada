"""Writes `phiscope/_functions.pyi` from the installed package. `cargo xtask docs` runs it."""

import textwrap
from inspect import Parameter
from pathlib import Path

from phiscope._registry import EXPERIMENTS
from phiscope._signatures import docstring, signature

FILE = Path(__file__).parents[1] / "phiscope/_functions.pyi"
HEAD = """\
# Made from the settings tables by `cargo xtask docs`.

from collections.abc import Callable, Sequence
from typing import Literal

from ._inputs import Input
from ._registry import Text
from ._result import Result
"""


def stub() -> str:
    lines = [HEAD]
    for name, experiment in EXPERIMENTS.items():
        words = []
        for own in signature(experiment).parameters.values():
            if own.kind == Parameter.KEYWORD_ONLY and "*" not in words:
                words.append("*")
            words.append(f"{own.name}: {own.annotation} = {own.default!r}")
        lines += [f"def {name}(", *(f"    {word}," for word in words), ") -> Result:"]
        lines += [textwrap.indent(f'r"""{docstring(experiment)}"""', "    "), ""]
    return "\n".join(lines)


if __name__ == "__main__":
    FILE.write_text(stub(), encoding="utf-8")
