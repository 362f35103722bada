"""A transformer's training step, natively and in the page, beside PyTorch's."""

import time
from collections.abc import Iterator

from harness import Row, page, peer, phiscope, symbols, text8

# Width, context, batch, timed steps and the goal. The first three are the paper's.
RUNS = [
    (20, 128, 64, 100, "3.5×"),
    (30, 128, 64, 100, "3.5×"),
    (44, 128, 64, 100, "2.5×"),
    (6, 20, 10, 500, ""),
    (70, 100, 50, 40, "2×"),
    (150, 128, 64, 15, "2×"),
]
CHARACTERS = 300_000


def torch_step_ms(width: int, context: int, batch: int, steps: int) -> tuple[float, int]:
    """Eager PyTorch with its fused attention and optimizer. Also gives the parameter count."""
    import torch
    from torch import nn
    from torch.nn import functional

    class Block(nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.qkv = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width))
            self.project = nn.Linear(width, width)
            wide = 4 * width
            self.mlp = nn.Sequential(
                nn.LayerNorm(width), nn.Linear(width, wide), nn.GELU(), nn.Linear(wide, width)
            )

        def forward(self, x: torch.Tensor) -> torch.Tensor:
            query, key, value = self.qkv(x).view(batch, context, 3, 2, -1).permute(2, 0, 3, 1, 4)
            mix = functional.scaled_dot_product_attention(query, key, value, is_causal=True)
            x = x + self.project(mix.transpose(1, 2).flatten(2))
            return x + self.mlp(x)

    letters, positions = nn.Embedding(27, width), nn.Embedding(context, width)
    body = nn.Sequential(Block(), Block(), nn.LayerNorm(width), nn.Linear(width, 27))
    parameters = list(nn.ModuleList([letters, positions, body]).parameters())
    adam = torch.optim.AdamW(parameters, lr=1e-3, weight_decay=0.01, fused=True)
    windows = torch.from_numpy(symbols("train", CHARACTERS)).unfold(0, context + 1, 1)

    def step() -> None:
        crops = windows[torch.randint(len(windows), (batch,))]
        logits = body(letters(crops[:, :-1]) + positions.weight)
        adam.zero_grad()
        functional.cross_entropy(logits.flatten(0, 1), crops[:, 1:].flatten()).backward()
        nn.utils.clip_grad_norm_(parameters, 1.0)
        adam.step()

    for _ in range(3):
        step()
    start = time.perf_counter()
    for _ in range(steps):
        step()
    return (time.perf_counter() - start) / steps * 1e3, sum(part.numel() for part in parameters)


def rows() -> Iterator[Row]:
    text = [
        f"--corpus={text8()}",
        f"--train-chars={CHARACTERS}",
        "--valid-chars=100",
        "--test-chars=0",
    ]
    for width, context, batch, steps, goal in RUNS:
        shape = [f"--width={width}", f"--context={context}", f"--batch={batch}", f"--steps={steps}"]
        report = phiscope("transformer", *text, *shape).report
        theirs, parameters = peer(torch_step_ms, width, context, batch, steps)
        assert parameters == report["metrics"]["parameters"]
        work = f"transformer step, width {width}, {batch} × {context} characters"
        ours = report["seconds"] / steps * 1e3
        yield Row(work, "ms", ours, theirs, "PyTorch", goal, f"{parameters:,} parameters")

    [run] = page("link", "#scoreboard")
    native = phiscope("scoreboard")
    yield Row(
        "page: the whole scoreboard, 15 models",
        "s",
        run["seconds"],
        remark=f"natively {native.seconds:.1f} s",
    )
