"""Training the RIIU on one core beside PyTorch, natively and in the page.

Two runs draw different moves and so take different numbers of steps: they are compared by the step.
"""

from collections.abc import Iterator
from typing import Any

from harness import Row, page, peer, phiscope

USUAL = {"episodes": 150, "layers": 4, "hidden": 32, "meta": 16, "window": 64, "rank": 16}
SMALL = {"episodes": 150, "layers": 2, "hidden": 13, "meta": 6, "window": 25, "rank": 5}
TENFOLD = {"episodes": 15, "layers": 4, "hidden": 102, "meta": 51, "window": 200, "rank": 50}


def in_pytorch(size: dict[str, int]) -> dict[str, float]:
    from agent_torch import train

    return train(**size)


def beside(
    work: str, report: dict[str, Any], seconds: float, theirs: dict[str, float], target: str
) -> Row:
    ours = report["metrics"]
    assert ours["parameters"] == theirs["parameters"], "the peer is not the same model"
    remark = (
        f"{seconds:.2f} s against {theirs['seconds']:.1f} s; "
        f"final return {ours['return_final']:.2f} and {theirs['return_final']:.2f}"
    )
    work = f"{work}, {ours['parameters']:,} parameters, {report['settings']['episodes']} episodes"
    rates = report["series"]["steps"][-1] / seconds, theirs["steps"] / theirs["seconds"]
    return Row(work, "steps/s", *rates, "PyTorch", target, remark)


def rows() -> Iterator[Row]:
    for size in [SMALL, USUAL, TENFOLD]:
        theirs = peer(in_pytorch, size)
        run = phiscope(
            "agent", "--threads=1", *(f"--{name}={value}" for name, value in size.items())
        )
        yield beside(
            "RIIU, one core", run.report, run.seconds, theirs, "10×" if size is USUAL else ""
        )

        shown = page(
            "agent", "#agent?" + "&".join(f"{name}={value}" for name, value in size.items())
        )
        yield beside("page: RIIU at full speed", shown["result"], shown["seconds"], theirs, "")
        if size is USUAL:
            yield Row("page: RIIU run at full speed", "s", shown["seconds"], target="5 s")
            remark = f"the longest frame {shown['longestFrame']:.0f} ms"
            yield Row(
                "page: its animation meanwhile", "frames/s", shown["frameRate"], remark=remark
            )

    run = phiscope("agent", "--cell=all", "--seeds=20")
    yield Row(
        "four agents on 20 seeds, all cores", "s", run.seconds, remark=f"{run.peak_mb:.0f} MB"
    )
