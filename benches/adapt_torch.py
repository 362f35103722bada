"""The RIIU's practice in PyTorch, as docs/adaptation.md defines it, on one core.

Each life's Auto-Φ comes from its window's Gram matrix, in one batch, and its gradient is in
closed form.
"""

import time
from itertools import combinations

import torch
from torch import nn
from torch.nn.functional import gelu, one_hot

from agent_torch import dense

LIVES, STEPS, SIDE, WINDOW, RANK, TOP_K = 32, 48, 5, 8, 2, 8
OBSERVED = SIDE * SIDE + 4 + 5
SHIFTS = torch.tensor([[0, -1], [0, 1], [-1, 0], [1, 0], [0, 0]])


def practised_bodies() -> torch.Tensor:
    """`[body][action]`: the move that follows, 4 being none."""
    dead = [[4 if a == gone else a for a in range(4)] for gone in range(4)]
    swapped = [[{i: j, j: i}.get(a, a) for a in range(4)] for i, j in combinations(range(4), 2)]
    return torch.tensor([list(range(4)), *dead, *dead, *swapped])


@torch.no_grad()
def read(rows: list[torch.Tensor]) -> tuple[torch.Tensor, torch.Tensor]:
    """Each life's Auto-Φ, and its gradient in the newest row."""
    if len(rows) <= RANK + 1:
        return torch.zeros(LIVES), torch.zeros_like(rows[-1])
    window = torch.stack(rows, 1)
    centred = window - window.mean(1, keepdim=True)
    values, vectors = torch.linalg.eigh(centred @ centred.mT / len(rows))
    whole, left = (
        values.norm(dim=1, keepdim=True) + 1e-9,
        values[:, :-RANK].norm(dim=1, keepdim=True),
    )
    slopes = values * (-left / whole**3)
    slopes[:, :-RANK] += values[:, :-RANK] / (left * whole + 1e-20)
    weights = vectors @ (slopes * vectors[:, -1])[..., None]
    return (left / whole)[:, 0], (weights * centred).sum(1) * (2 / len(rows))


def practise(updates: int, hidden: int, meta: int) -> dict[str, float]:
    torch.set_num_threads(1)
    torch.manual_seed(0)
    integrate = nn.Linear(OBSERVED + 2 * hidden, hidden, bias=False)
    nn.init.normal_(integrate.weight[:, :OBSERVED])
    reflect = nn.Sequential(dense(2 * hidden + meta, 2 * meta), nn.GELU(), dense(2 * meta, meta))
    broadcast, heads = dense(hidden + meta + 1, hidden), nn.Linear(hidden, 30)
    parameters = list(nn.ModuleList([integrate, reflect, broadcast, heads]).parameters())
    adam, bodies = torch.optim.Adam(parameters, 0.008, fused=True), practised_bodies()
    start, lives = time.perf_counter(), torch.arange(LIVES)

    for _ in range(updates):
        h, workspace, mu = (torch.zeros(LIVES, width) for width in (hidden, hidden, meta))
        fault, strikes = torch.randint(15, (LIVES,)), torch.randint(24, (LIVES,))
        goals, felt = torch.randint(1, SIDE * SIDE, (STEPS + 1, LIVES)), torch.zeros(LIVES, 9)
        offset = goals[-1]
        rows: list[torch.Tensor] = []
        record: list[tuple[torch.Tensor, ...]] = []
        for step in range(STEPS):
            h = gelu(integrate(torch.cat([one_hot(offset, SIDE * SIDE), felt, h, workspace], 1)))
            half_new = torch.cat([h, mu], 1)
            mu = reflect(torch.cat([half_new, read([*rows, half_new])[1][:, :hidden]], 1))
            state = torch.cat([h, mu], 1)
            value, gradient = read([*rows, state])
            rows = [*rows, state.detach()][1 - WINDOW :]
            phi = value + ((state - state.detach()) * gradient).sum(1)
            features = broadcast(torch.cat([state, phi[:, None]], 1))
            kept = features.detach().abs().topk(TOP_K).indices
            workspace = features * torch.zeros_like(features).scatter_(1, kept, 1.0)

            expected, wants, leanings, critic = heads(features).split([20, 5, 4, 1], 1)
            expected = expected.view(LIVES, 4, 5).log_softmax(2)
            logs = (leanings + (expected.exp() * wants[:, None]).sum(2)).log_softmax(1)
            actions = torch.multinomial(logs.detach().exp(), 1)[:, 0]
            moves = bodies[fault * (strikes <= step), actions]
            x, y = ((torch.stack([offset % SIDE, offset // SIDE], 1) - SHIFTS[moves]) % SIDE).T
            arrived = x + y == 0
            offset = torch.where(arrived, goals[step], y * SIDE + x)
            felt = torch.cat([one_hot(actions, 4), one_hot(moves, 5)], 1)
            record.append(
                (logs, actions, expected[lives, actions, moves], critic[:, 0], phi, arrived)
            )

        logs, actions, foreseen, critic, phi, rewards = map(torch.stack, zip(*record, strict=True))
        values = critic.detach()
        advantages = rewards + 0.8 * torch.cat([values[1:], values[-1:]]) - values
        for step in reversed(range(STEPS - 1)):
            advantages[step] += 0.8 * 0.7 * advantages[step + 1]
        scaled = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
        loss = -scaled * logs.gather(2, actions[..., None])[..., 0] - foreseen - 0.02 * phi
        loss += 0.5 * (critic - values - advantages) ** 2 + 0.03 * (logs.exp() * logs).sum(2)
        adam.zero_grad()
        loss.mean().backward()
        nn.utils.clip_grad_norm_(parameters, 1.0)
        adam.step()

    return {
        "seconds": time.perf_counter() - start,
        "parameters": sum(parameter.numel() for parameter in parameters),
    }
