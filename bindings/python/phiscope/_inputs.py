"""Arrays, data frames and paths, in the forms that `src/inputs.rs` takes."""

import io
import os
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Input: TypeAlias = str | os.PathLike[str] | bytes | ArrayLike | Sequence[Any] | Mapping[Any, Any]
"""A built-in name or a path, a file's contents, an array, a DataFrame, or several of those."""

SIMULATED = ("pair", "simulated-eeg")


def numbers(given: Any) -> NDArray[Any]:
    """The same memory, if it holds real numbers of a type that a .npy file may have."""
    if isinstance(given, np.ma.MaskedArray):
        given = np.ma.filled(given * 1.0, np.nan)
    array = np.asarray(given)
    if array.dtype.kind not in "fiub":
        raise ValueError(f"an array must hold real numbers, and this holds {array.dtype}")
    if array.ndim == 0:
        raise ValueError(f"an array is needed, and not the one number {array}")
    return array.astype(np.float64) if array.itemsize > 8 else array


def _npy(given: Any) -> tuple[bytes, NDArray[np.uint8]]:
    """What `numpy.save` would write: a header, and the array's own memory if it is in one piece."""
    array, header = numbers(given), io.BytesIO()
    layout = np.lib.format.header_data_from_array_1_0(array)
    np.lib.format.write_array_header_1_0(header, layout)
    return header.getvalue(), array.ravel("F" if layout["fortran_order"] else "C").view(np.uint8)


def is_frame(given: Any) -> bool:
    return hasattr(given, "iloc") and hasattr(given, "columns")


def is_path(given: Any) -> bool:
    return isinstance(given, str | os.PathLike)


def _cells(column: Any) -> Any:
    if column.dtype.kind not in "fiub":
        return ["" if gap else str(cell) for cell, gap in zip(column, column.isna(), strict=True)]
    is_plain = isinstance(column.dtype, np.dtype)
    return _npy(column.to_numpy() if is_plain else column.to_numpy(np.float64, na_value=np.nan))


def _columns(frame: Any) -> list[tuple[str, Any]]:
    """The index comes first, unless it only numbers the rows."""
    levels = [frame.index.get_level_values(level) for level in range(frame.index.nlevels)]
    index = [
        (level.name or ("time" if level.dtype.kind in "fmM" else "index"), level)
        for level in levels
        if level.name is not None or level.dtype.kind not in "iu"
    ]
    return [(str(name), _cells(column)) for name, column in [*index, *frame.items()]]


def path(given: str | os.PathLike[str]) -> str:
    """A path object never stands for a built-in input, though it be called `pair` or `sample`."""
    name = os.fspath(given)
    is_bare = not isinstance(given, str) and not {".", os.sep} & set(name)
    return os.path.join(os.curdir, name) if is_bare else name


def form(given: Any, channels: list[str]) -> dict[str, Any]:
    """One input. A mapping is a recording with an array for each condition."""
    if is_path(given):
        return {"path": path(given)}
    if isinstance(given, bytes):
        return {"contents": given}
    if is_frame(given):
        return {"columns": _columns(given)}
    if not isinstance(given, Mapping):
        return {"array": _npy(given), "channels": channels}
    if not given or any(is_path(own) or is_frame(own) for own in given.values()):
        raise ValueError(
            "a recording's conditions must be one array or more. In a file or a DataFrame, a "
            "column named condition tells them apart"
        )
    conditions = zip(_names(given), map(_npy, given.values()), strict=True)
    return {"conditions": list(conditions), "channels": channels}


def is_several(given: Any) -> bool:
    """Whether it lists recordings. A list of numbers, or of rows of them, is one array."""
    if not isinstance(given, list | tuple):
        return isinstance(given, Mapping)
    return not given or (
        isinstance(given[0], str | os.PathLike | bytes | Mapping) or np.ndim(given[0]) > 1
    )


def recordings(given: Any) -> list[tuple[str, Any]]:
    """A group's recordings after their names. In a list, a path is its own name."""
    if not given:
        raise ValueError("there are no recordings")
    if not isinstance(given, Mapping):
        numbered = enumerate(given, 1)
        return [(path(own) if is_path(own) else f"recording {n}", own) for n, own in numbered]
    names = _names(given)
    if taken := [name for name in names if name in SIMULATED]:
        raise ValueError(f'"{taken[0]}" stands for simulated data, so it cannot name a recording')
    return list(zip(names, given.values(), strict=True))


def _names(keys: Any) -> list[str]:
    names = [str(key).strip() for key in keys]
    for name in names:
        if not name or "\n" in name or names.count(name) > 1:
            raise ValueError(
                f"each name must be one line and unlike the others, and {name!r} is not"
            )
    return names
