"""Whether the page's memory stays flat."""

from collections.abc import Iterator
from statistics import median

from harness import Row, page

WORK = {
    "runs": "sixty runs in a row",
    "drag": "a slider dragged for a minute",
    "rounds": "ten minutes of sliders and views",
}


def rows() -> Iterator[Row]:
    soak = page("soak") | page("tour")
    for name, work in WORK.items():
        third = len(soak[name]) // 3
        first, middle, last = (median(soak[name][i * third :][:third]) for i in range(3))
        remark = f"{first:.0f} and {middle:.0f} MB in the first two thirds"
        yield Row(f"page: memory after {work}", "MB", last, target="flat", remark=remark)
