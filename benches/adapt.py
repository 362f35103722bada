"""The RIIU's practice on one core, beside the same in PyTorch."""

from collections.abc import Iterator

from harness import Row, page, peer, phiscope

USUAL = {"hidden": 48, "meta": 16}
TENFOLD = {"hidden": 152, "meta": 51}
# Every update costs the same, so PyTorch makes only these.
PEER_UPDATES = 40


def in_pytorch(size: dict[str, int]) -> dict[str, float]:
    from adapt_torch import practise

    return practise(PEER_UPDATES, **size)


def rows() -> Iterator[Row]:
    for size, updates in [(USUAL, []), (TENFOLD, ["--updates=200"])]:
        theirs = peer(in_pytorch, size)
        flags = [f"--{name}={value}" for name, value in size.items()]
        run = phiscope("adapt", "--threads=1", *flags, *updates)
        examination = phiscope("adapt", "--threads=1", *flags, "--updates=1").seconds
        parameters = run.report["metrics"]["parameters"]
        assert parameters == theirs["parameters"], "the peer is not the same model"
        yield Row(
            f"practice, {parameters:,} parameters",
            "updates/s",
            (run.report["settings"]["updates"] - 1) / (run.seconds - examination),
            PEER_UPDATES / theirs["seconds"],
            "PyTorch",
            "4×, 120 s" if size is USUAL else "",
            f"{run.seconds:.1f} s, of which {examination:.1f} to examine; {run.peak_mb:.0f} MB",
        )
    seconds = page("adapt")
    yield Row("page: the agents move, from opening", "s", seconds["moving"])
    yield Row("page: their examination, from opening", "s", seconds["examined"])
    yield Row("page: practice", "updates/s", seconds["updates"] / seconds["practised"])
