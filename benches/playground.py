"""The Reservoir view in Chromium, on the CPU back end."""

from collections.abc import Iterator
from statistics import median

from harness import Row, page
from reservoir import faster_peer


def rows() -> Iterator[Row]:
    feel = page("playground")
    yield Row("page: first figures after opening", "ms", feel["opened"], target="700 ms")
    yield Row("page: all that it loads, gzipped", "KB", feel["gzipped"] / 1e3, target="600 KB")
    for name, goal in [("estimate", "50 ms, slowest 100"), ("settled", "500 ms")]:
        times = [move[name] for move in feel["moves"]]
        remark = f"median of {len(times)} moves; the slowest {max(times):.0f} ms"
        yield Row(
            f"page: a slider's {name} figures", "ms", median(times), target=goal, remark=remark
        )
    yield Row("page: main thread blocked for 50 ms", "times", len(feel["longTasks"]), target="0")

    for view in ["reservoir", "forecast"]:
        for metric, (coarse, whole) in page("map", f"#{view}").items():
            work, remark = f"page: a map of {metric} in {view}", f"coarse in {coarse / 1e3:.2f} s"
            yield Row(work, "s", whole / 1e3, target="15 s, coarse in 1 s", remark=remark)

    yield Row(
        "page: building 1024 units with an exact radius", "ms", page("build", 1024), target="300 ms"
    )

    ridge = "#reservoir?backend=cpu&measure=ridge&corpus=moby-dick&train-chars=900000"
    for units in [256, 1024]:
        [run] = page("link", f"{ridge}&units={units}")
        rate = run["corpus"]["train_chars"] / run["seconds"]
        work = f"page: ridge run, {units} units, 0.9M characters"
        yield Row(work, "characters/s", rate, *faster_peer(units), "5×", f"{run['seconds']:.2f} s")
