"""A function for each experiment of the registry. `_functions.pyi` shows them to editors."""

from collections.abc import Callable
from typing import Any

from ._registry import EXPERIMENTS
from ._result import Result
from ._run import run
from ._signatures import docstring, signature


def _function(name: str) -> Callable[..., Result]:
    experiment = EXPERIMENTS[name]
    argument = experiment.argument

    def function(*positional: Any, **keywords: Any) -> Result:
        if argument and len(positional) == 1 and argument not in keywords:
            keywords[argument] = positional[0]
        elif positional:
            but = f", except for one {argument}" if argument else ""
            raise TypeError(f"{name}() takes only keywords{but}")
        is_missing = argument and keywords.get(argument) is None and not keywords.get("preset")
        if is_missing and experiment.needs_argument:
            raise TypeError(f"{name}() needs its {argument}")
        return run(name, keywords)

    function.__name__ = function.__qualname__ = name
    function.__module__, function.__doc__ = "phiscope", docstring(experiment)
    vars(function)["__signature__"] = signature(experiment)
    return function


__all__ = list(EXPERIMENTS)
globals().update({name: _function(name) for name in EXPERIMENTS})
