"""What a run found."""

import csv
import html
import json
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

LOCAL_PAGE = "http://127.0.0.1:4173/"


class Caveat(UserWarning):
    """Something to know before trusting a figure. `Result.notes` has them all too."""


class Result:
    """What an experiment found. Each metric and each series is an attribute.

    A metric with no number is None, and `figures` says why. A series is an array.

    Attributes:
        link: The end of an address in the page. `phiscope run` takes it too.
        model: With `keep_model`, the trained model as a safetensors file's contents.
    """

    def __init__(
        self, found: str, packed: list[list[tuple[str, bytes, list[int]]]], model: bytes | None
    ) -> None:
        report, link, lines, table, predictions = json.loads(found)
        # Its series and columns of real numbers are null, and come packed.
        self._report: dict[str, Any] = report
        self._packed, columns = (
            {name: np.frombuffer(data).reshape(shape) for name, data, shape in own}
            for own in packed
        )
        self.link: str = link
        self.model = model
        self._lines: list[list[str]] = lines
        self._table: dict[str, Any] = table | columns
        self._predictions: str | None = predictions

    @cached_property
    def report(self) -> dict[str, Any]:
        """All of it, as `--json` prints it."""
        lists = {
            name: np.ma.masked_invalid(values).tolist() for name, values in self._packed.items()
        }
        return self._report | {"series": self._report["series"] | lists}

    @property
    def metrics(self) -> dict[str, Any]:
        """The figures as bare numbers, and other facts about the run."""
        return dict(self._report["metrics"])

    @property
    def figures(self) -> dict[str, dict[str, Any]]:
        """Each figure in full: its label, value, unit, interval and caveats."""
        return dict(self._report["figures"])

    @property
    def settings(self) -> dict[str, Any]:
        """Every setting, by its flag's name."""
        return dict(self._report["settings"])

    @property
    def notes(self) -> list[str]:
        """What to know before trusting the figures."""
        return [note["text"] for note in self._report["notes"] if note["topic"] != "backend"]

    @cached_property
    def series(self) -> dict[str, NDArray[Any]]:
        """Curves, lists and matrices. A missing number is NaN."""
        return {
            name: self._packed[name].copy() if values is None else _array(values)
            for name, values in self._report["series"].items()
        }

    @cached_property
    def predictions(self) -> dict[str, NDArray[np.float64]] | None:
        """With `keep_predictions`, the columns that `--predictions` writes."""
        if self._predictions is None:
            return None
        header, *rows = csv.reader(self._predictions.splitlines())
        values = np.array([[cell or "nan" for cell in row] for row in rows], np.float64)
        return dict(zip(header, values.reshape(-1, len(header)).T, strict=True))

    def url(self, page: str = LOCAL_PAGE) -> str:
        """Its address in the page at `page`, which by default is where `npx phiscope` serves it."""
        return page + self.link

    def to_frame(self, series: str | None = None) -> Any:
        """A pandas DataFrame: the rows that `--csv` writes, or else one row of the metrics.

        With `series`, such as "lag" or "condition", it has the series whose names begin so.
        """
        import pandas

        if series is not None:
            chosen = {
                name: list(values)
                for name, values in self.series.items()
                if f"{name}_".startswith(f"{series}_")
            }
            if not chosen:
                there = ", ".join(self.series) or "none"
                raise ValueError(f"no series begins with {series!r}; there are: {there}")
            return pandas.DataFrame({name: pandas.Series(own) for name, own in chosen.items()})
        return pandas.DataFrame(self._table or [self.metrics])

    def __getattr__(self, name: str) -> Any:
        # While it is being unpickled, it has no report yet.
        if not name.startswith("_") and "_report" in vars(self):
            if name in self._report["metrics"]:
                return self._report["metrics"][name]
            if name in self._report["series"]:
                return self.series[name]
        raise AttributeError(f"this result has no {name!r}", name=name, obj=self)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._report["metrics"], *self._report["series"]]

    def __repr__(self) -> str:
        width = max((len(label) for label, _ in self._lines), default=0)
        lines = [f"{label:<{width}}  {text}" for label, text in self._lines]
        return "\n".join(lines + [f"\nNote: {note}" for note in self.notes])

    def _repr_html_(self) -> str:
        cell = "text-align: left; vertical-align: top"
        rows = "".join(
            f'<tr><th style="{cell}; white-space: pre">{html.escape(label)}</th>'
            f'<td style="{cell}">{html.escape(text)}</td></tr>'
            for label, text in self._lines
        )
        notes = "".join(f"<p><b>Note:</b> {html.escape(note)}</p>" for note in self.notes)
        link = f'<a href="{html.escape(self.url())}">Open in the page</a>'
        served = f"<p>{link}, once <code>npx phiscope</code> serves it.</p>"
        # Without these classes, Jupyter would read two dollar signs in a name as mathematics.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><table>{rows}</table>{notes}{served}</div>'
        )


def _array(values: list[Any]) -> NDArray[Any]:
    """Of numbers or of text where it can be, and otherwise of objects."""
    cells = np.array(values, object)
    kinds = set(map(type, cells.flat))
    if kinds in ({int}, {bool}, {str}):
        return np.array(values)
    return cells.astype(np.float64) if kinds <= {int, float, type(None)} else cells
