"""The RIIU agent in PyTorch, as docs/agent.md defines it, on one core.

Auto-Φ's gradient is taken in closed form, which is faster than autograd through `eigh`.
"""

import time

import torch
from torch import nn
from torch.nn.functional import gelu, log_softmax

WORLDS, SIDE, GOAL, MOST_STEPS = 8, 4, 15, 20
LEFT = 2


def dense(
    inputs: int, outputs: int, bias: bool = True, deviation: float | None = None
) -> nn.Linear:
    layer = nn.Linear(inputs, outputs, bias)
    nn.init.normal_(layer.weight, std=deviation or (2 / inputs) ** 0.5)
    if bias:
        nn.init.zeros_(layer.bias)
    return layer


class Riiu(nn.Module):
    def __init__(self, is_first: bool, hidden: int, meta: int, window: int, rank: int):
        super().__init__()
        self.from_input = (
            dense(18, hidden, False, 1.0) if is_first else dense(hidden, hidden, False)
        )
        self.from_hidden = nn.Linear(hidden, hidden, bias=False)
        self.from_workspace = nn.Linear(hidden, hidden, bias=False)
        self.reflect = nn.Sequential(
            dense(2 * hidden + meta, 2 * meta), nn.GELU(), dense(2 * meta, meta)
        )
        self.broadcast = dense(hidden + meta + 1, hidden)
        self.rows = torch.zeros(0, hidden + meta, dtype=torch.float64)
        self.window, self.rank = window, rank

    @torch.no_grad()
    def read(self, row: torch.Tensor) -> tuple[float, torch.Tensor, torch.Tensor]:
        """Auto-Φ with `row` as the newest, its gradient in that row, and the window."""
        rows = torch.cat([self.rows, row.double()[None]])
        if len(rows) <= self.rank + 1:
            return 0.0, torch.zeros_like(row), rows
        centred = rows - rows.mean(0)
        values, vectors = torch.linalg.eigh(centred.T @ centred / len(rows))
        whole, left = values.norm().item() + 1e-9, values[: -self.rank].norm().item()
        slopes = values * (-left / whole**3)
        slopes[: -self.rank] += values[: -self.rank] / (left * whole)
        gradient = vectors @ (slopes * (centred[-1] @ vectors)) * (2 / len(rows))
        return left / whole, gradient.float(), rows

    def forward(
        self, x: torch.Tensor, h: torch.Tensor, mu: torch.Tensor, workspace: torch.Tensor
    ) -> tuple[torch.Tensor, ...]:
        h = gelu(self.from_input(x) + self.from_hidden(h) + self.from_workspace(workspace))
        half_new = torch.cat([h, mu], 1)
        uphill = self.read(half_new.detach().mean(0))[1][: h.shape[1]]
        mu = self.reflect(torch.cat([half_new, uphill.expand_as(h)], 1))
        state = torch.cat([h, mu], 1)
        row = state.mean(0)
        value, gradient, rows = self.read(row)
        self.rows = rows[1 - self.window :]
        phi = value + (row - row.detach()) @ gradient
        return self.broadcast(torch.cat([state, phi.expand(WORLDS, 1)], 1)), h, mu, phi


def transitions(healthy: bool) -> torch.Tensor:
    """`[place][move]`, the moves being up, down, left and right."""
    x, y = torch.arange(SIDE**2) % SIDE, torch.arange(SIDE**2) // SIDE
    moves = [(0, -1), (0, 1), (-1, 0), (int(healthy), 0)]
    table = torch.stack([(y + dy).clamp(0, 3) * SIDE + (x + dx).clamp(0, 3) for dx, dy in moves], 1)
    table[12, LEFT], table[GOAL] = 3, GOAL
    return table


def train(
    episodes: int, layers: int, hidden: int, meta: int, window: int, rank: int
) -> dict[str, float]:
    torch.set_num_threads(1)
    torch.manual_seed(0)
    cells = nn.ModuleList(Riiu(index == 0, hidden, meta, window, rank) for index in range(layers))
    head = nn.Linear(hidden, 4)
    parameters = [*cells.parameters(), *head.parameters()]
    adam = torch.optim.Adam(parameters, 5e-4, fused=True)
    start, steps, returns = time.perf_counter(), 0, []

    for episode in range(episodes):
        healthy = episode < 50
        table = transitions(healthy)
        observations = torch.cat(
            [torch.eye(16), torch.tensor([float(healthy), 0]).expand(16, 2)], 1
        )
        places, workspace = torch.zeros(WORLDS, dtype=torch.long), torch.zeros(WORLDS, hidden)
        states = [(workspace, torch.zeros(WORLDS, meta))] * layers
        record: list[tuple[torch.Tensor, ...]] = []
        phis = []
        while len(record) < MOST_STEPS and (acting := places != GOAL).any():
            x, broadcasts = observations[places], []
            for index, cell in enumerate(cells):
                x, *states[index], phi = cell(x, *states[index], workspace)
                broadcasts.append(x)
                phis.append(phi)
            mean = torch.stack(broadcasts).mean(0)
            workspace = mean * torch.zeros_like(mean).scatter_(
                1, mean.detach().abs().topk(8).indices, 1.0
            )
            logs = log_softmax(head(x), 1)
            moves = torch.multinomial(logs.detach().exp(), 1)
            places = table[places, moves[:, 0]]
            record.append((logs, moves, acting, acting * ((places == GOAL).float() - 0.01)))

        logs, moves, acting, rewards = map(torch.stack, zip(*record, strict=True))
        to_go = rewards.clone()
        for step in reversed(range(len(record) - 1)):
            to_go[step] += 0.99 * to_go[step + 1]
        advantages = (to_go - to_go.mean(1, keepdim=True))[acting]
        advantages /= advantages.square().mean().sqrt() + 1e-8
        logs, moves = logs[acting], moves[acting]
        entropy = -(logs.exp() * logs).sum(1).mean()
        loss = -(advantages * logs.gather(1, moves)[:, 0]).mean()
        adam.zero_grad()
        (loss - 0.02 * torch.stack(phis).mean() - 0.1 * entropy).backward()
        nn.utils.clip_grad_norm_(parameters, 1.0)
        adam.step()
        steps += len(record)
        returns.append(rewards.sum().item() / WORLDS)

    return {
        "seconds": time.perf_counter() - start,
        "steps": steps,
        "parameters": sum(parameter.numel() for parameter in parameters),
        "return_final": sum(returns[-10:]) / len(returns[-10:]),
    }
