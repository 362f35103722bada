"""Arrays in and arrays out: a reservoir as a model, and Auto-Φ with its gradient."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _native
from ._inputs import numbers
from ._result import Result
from ._run import run, whole

MAX_COUNT = 1_000_000_000


def auto_phi(window: ArrayLike, rank: int = 16) -> tuple[float, NDArray[np.float64]]:
    """Auto-Φ of a window, and its gradient with respect to each of the window's values.

    Auto-Φ is the share of the window's covariance that its largest directions leave out, from 0 to
    1. It is high when a state wanders in many directions, and it is no measure of integration.

    Args:
        window: States, as time × units.
        rank: How many of the largest directions are set aside. Where that is all, Auto-Φ is 0.
    """
    array = numbers(window)
    if array.ndim != 2:
        raise ValueError(f"a window must be time × units, and its shape is {list(array.shape)}")
    value, gradient = _native.auto_phi(_matrix(array), whole("rank", rank, MAX_COUNT))
    return value, _array(gradient, np.float64)


class Reservoir:
    """A reservoir with a linear readout, as a model of a signal.

    It takes the settings of `phiscope.forecast`. Each array is a list of numbers over time, time ×
    channels, or trials × channels × time. Each trial, and each call, starts from rest.
    """

    def __init__(self, **settings: Any) -> None:
        self.settings = settings
        self._result: Result | None = None

    @property
    def result(self) -> Result:
        """The forecast experiment that fitted it, with its `test_nrmse` and its `model`."""
        if self._result is None:
            raise ValueError("the reservoir has not been fitted: call fit first")
        return self._result

    def fit(self, u: ArrayLike, y: ArrayLike | None = None) -> Self:
        """Learns to give `y[t]` after reading `u[t]`, or without `y` to give `u[t + 1]`.

        The first 70 % of the rows fit the readout, the next 15 % choose its penalty, and the last
        15 % test it.
        """
        given = {"u": numbers(u)} | ({} if y is None else {"y": numbers(y)})
        trials = {name: _trials(array) for name, array in given.items()}
        if len({own.shape[:2] for own in trials.values()}) > 1:
            shapes = " and ".join(str(list(array.shape)) for array in given.values())
            raise ValueError(f"u and y must have the same moments, and their shapes are {shapes}")
        names = [[f"{name}{n + 1}" for n in range(own.shape[2])] for name, own in trials.items()]
        channels = [name for own in names for name in own]
        task = {
            "signal": np.concatenate(list(trials.values()), axis=2),
            "layout": "trials-time-channels",
            "channels": channels,
            # A column that is named is never left out as a marker or a clock.
            "columns": channels,
            "inputs": names[0],
            "target": names[-1],
            "keep_model": True,
        }
        if fixed := sorted(task.keys() & self.settings.keys()):
            raise ValueError(f"a Reservoir has no setting {fixed[0]}: its arrays decide that")
        usual = {"measure": "forecast", "horizon": 1 if y is None else 0}
        self._result = run("forecast", usual | self.settings | task)
        self._last_trial = trials["u"][-1].copy()
        self._is_flat = given.get("y", given["u"]).ndim == 1
        return self

    def predict(self, u: ArrayLike) -> NDArray[np.float64]:
        """Its output after each moment of `u`. The first hundred or so only warm it up."""
        outputs = self._each_trial(_native.predict, u, np.float64)
        return outputs[:, 0] if self._is_flat and outputs.ndim == 2 else outputs

    def states(self, u: ArrayLike) -> NDArray[np.float32]:
        """Its units' values after each moment of `u`, as time × units or trials × units × time."""
        return self._each_trial(_native.states, u, np.float32)

    def generate(self, steps: int, after: ArrayLike | None = None) -> NDArray[np.float64]:
        """Goes on unaided, with each output as its next input.

        That makes sense where it was fitted to give its input's next value.

        Args:
            steps: How many outputs to give.
            after: The inputs that it reads first. By default, those that it was fitted on.
        """
        model = self._model()
        start = _matrix(self._last_trial if after is None else _trials(numbers(after))[-1])
        outputs = _native.generate(model, start, whole("steps", steps, MAX_COUNT))
        return _array(outputs, np.float64)[:, 0 if self._is_flat else slice(None)]

    def __repr__(self) -> str:
        settings = ", ".join(f"{name}={value!r}" for name, value in self.settings.items())
        return f"Reservoir({settings})"

    def _model(self) -> bytes:
        assert self.result.model is not None
        return self.result.model

    def _each_trial(self, work: Callable[..., Any], u: ArrayLike, dtype: DTypeLike) -> NDArray[Any]:
        array = numbers(u)
        found = [_array(work(self._model(), _matrix(own)), dtype) for own in _trials(array)]
        return np.stack(found).swapaxes(1, 2) if array.ndim == 3 else found[0]


def _trials(array: NDArray[Any]) -> NDArray[Any]:
    """As trials × time × channels."""
    if array.ndim > 3 or array.size == 0:
        raise ValueError(
            "an array must be time × channels or trials × channels × time, and not empty. Its "
            f"shape is {list(array.shape)}"
        )
    return array.swapaxes(1, 2) if array.ndim == 3 else array.reshape(1, len(array), -1)


def _matrix(array: NDArray[Any]) -> tuple[NDArray[np.uint8], tuple[int, ...]]:
    return np.require(array, np.float64, ["C", "A"]).ravel().view(np.uint8), array.shape


def _array(returned: tuple[bytearray, tuple[int, int]], dtype: DTypeLike) -> NDArray[Any]:
    return np.frombuffer(returned[0], dtype).reshape(returned[1])
