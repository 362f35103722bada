"""Times phiscope beside its peers, and prints a Markdown table: `cargo xtask bench [NAME…]`.

Each name is a module here whose `rows()` yields rows as it measures them.
"""

import importlib
import sys

from harness import Row

BENCHMARKS = [
    "reservoir",
    "forecast",
    "playground",
    "agent",
    "adapt",
    "exact",
    "ngram",
    "logistic",
    "retrieval",
    "phi",
    "calibration",
    "group",
    "atoms",
    "transformer",
    "python",
    "npm",
    "soak",
]


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def cells(row: Row) -> list[str]:
    theirs = ratio = ""
    if row.peer is not None:
        theirs = f"{figure(row.peer)} ({row.peer_name})"
        ratio = f"{row.ours / row.peer if row.unit.endswith('/s') else row.peer / row.ours:.1f}×"
    return [row.work, f"{figure(row.ours)} {row.unit}", theirs, ratio, row.target, row.remark]


if __name__ == "__main__":
    names = sys.argv[1:] or BENCHMARKS
    if unknown := set(names) - set(BENCHMARKS):
        sys.exit(f"no benchmark is named {', '.join(unknown)}; there are: {', '.join(BENCHMARKS)}")
    print("| work | phiscope | peer | ratio | goal | |\n| --- | --- | --- | --- | --- | --- |")
    for name in names:
        for row in importlib.import_module(name).rows():
            print(f"| {' | '.join(cells(row))} |", flush=True)
