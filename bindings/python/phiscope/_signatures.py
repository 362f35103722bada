"""An experiment's signature and docstring, from its settings table."""

import json
import textwrap
from collections.abc import Iterator
from inspect import Parameter, Signature
from typing import Any, NamedTuple

from ._registry import EXPERIMENTS, Experiment, Setting

WIDTH = 96


class Keyword(NamedTuple):
    name: str
    annotation: str
    default: Any
    help: str


def _of_setting(name: str, setting: Setting) -> Keyword:
    kind, text, help = setting.kind, setting.default, setting.help
    options = [option["name"] for option in kind.get("options", [])]
    if setting.is_input:
        help += " A file's contents may be given as bytes, and its numbers as an array."
        return Keyword(name, "Input", text, help)
    if kind["type"] == "text":
        return Keyword(name, "Text", text, help)
    help += f" It is {setting.allowed}."
    if kind["type"] == "whole":
        return Keyword(name, "int", int(text), help)
    if kind["type"] == "real":
        return Keyword(name, "float", float(text), help)
    literal = f"Literal{json.dumps(options)}"
    if options == ["off", "on"]:
        return Keyword(name, f"bool | {literal}", text == "on", setting.help)
    is_one = kind["type"] == "one-of" and not kind["joins"]
    return Keyword(name, literal if is_one else f"str | Sequence[{literal}]", text, help)


def keywords(experiment: Experiment) -> Iterator[Keyword]:
    """Its argument, what Python adds to its settings, and then the rest of those."""
    settings = dict(experiment.settings)
    if experiment.argument:
        argument = _of_setting(experiment.argument, settings.pop(experiment.argument))
        if "layout" in settings:
            axes = (
                " An array is time × channels or trials × channels × time. A DataFrame will do too."
            )
            argument = argument._replace(help=argument.help + axes)
        if experiment.for_several:
            several = " A list or a dict of recordings is a group, in which a recording may also be"
            several += " a dict with an array for each condition."
            argument = argument._replace(help=argument.help + several)
        if experiment.needs_argument:
            argument = argument._replace(annotation="Input | None", default=None)
        yield argument
    if experiment.for_several:
        for name, setting in EXPERIMENTS[experiment.for_several].settings.items():
            if name not in experiment.settings:
                yield _of_setting(name, setting)
    if "time_step" in settings:
        yield Keyword("rate", "float | None", None, "Samples a second, in place of time_step.")
    if "layout" in settings:
        yield Keyword("channels", "Sequence[str] | None", None, "The names of an array's channels.")
    yield from (_of_setting(name, setting) for name, setting in settings.items())
    if experiment.presets:
        literal = f"Literal{json.dumps(list(experiment.presets))}"
        presets = "; ".join(f"{name} ({label})" for name, label in experiment.presets.items())
        help = f"Named settings, applied before the other keywords: {presets}."
        yield Keyword("preset", f"{literal} | Sequence[str] | None", None, help)
    if experiment.saves:
        yield Keyword("keep_model", "bool", False, "Give the result the trained `model`.")
    if experiment.predicts:
        yield Keyword("keep_predictions", "bool", False, "Give the result its `predictions`.")
    help = "Threads to use. With 0 it is one for each core. The result does not depend on it."
    yield Keyword("threads", "int", 0, help)
    help = "Is called now and then with a stage's name and the share of it that is done."
    yield Keyword("progress", "Callable[[str, float], object] | None", None, help)


def signature(experiment: Experiment) -> Signature:
    parameters = [
        Parameter(
            own.name,
            Parameter.POSITIONAL_OR_KEYWORD
            if own.name == experiment.argument
            else Parameter.KEYWORD_ONLY,
            default=own.default,
            annotation=own.annotation,
        )
        for own in keywords(experiment)
    ]
    return Signature(parameters, return_annotation="Result")


def docstring(experiment: Experiment) -> str:
    lines = [
        textwrap.fill(
            f"{own.name}: {own.help}", WIDTH, initial_indent=" " * 4, subsequent_indent=" " * 8
        )
        for own in keywords(experiment)
    ]
    raises = "Raises:\n    ValueError: If a setting or an input is refused."
    return f"{experiment.about}.\n\nArgs:\n" + "\n".join(lines) + f"\n\n{raises}\n"
