"""The npm library in Node, beside the command line on one thread, which is all that it uses."""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

from experiments import SETTINGS, command_line_seconds, words, write_tables
from harness import Row, page


def rows() -> Iterator[Row]:
    for name, settings in SETTINGS.items():
        with tempfile.TemporaryDirectory() as folder:
            files = write_tables(name, Path(folder))
            first, second = page("library", name, json.dumps(settings), *files)
            native = command_line_seconds(*words(name, files), "--threads=1")
        remark = f"the first call, which loads the wasm, took {first:.2f} s"
        yield Row(f"npm: {name}", "s", second, native, "command line, one thread", remark=remark)
