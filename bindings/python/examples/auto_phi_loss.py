"""Auto-Φ as a term in a PyTorch loss. It rewards states that wander in many directions."""

import torch

import phiscope


class AutoPhi(torch.autograd.Function):
    @staticmethod
    def forward(context, window: torch.Tensor, rank: int) -> torch.Tensor:
        value, gradient = phiscope.auto_phi(window.detach().cpu().double(), rank)
        context.gradient = window.new_tensor(gradient)
        return window.new_tensor(value)

    @staticmethod
    def backward(context, slope: torch.Tensor) -> tuple[torch.Tensor, None]:
        return slope * context.gradient, None


def train(bonus: float) -> tuple[float, float]:
    """Teaches a GRU to repeat its last input but one. It gives the final error and Auto-Φ."""
    torch.manual_seed(0)
    gru, readout, inputs = torch.nn.GRU(2, 16), torch.nn.Linear(16, 2), torch.randn(32, 2)
    optimizer = torch.optim.Adam([*gru.parameters(), *readout.parameters()], lr=0.02)
    for _ in range(60):
        states, _ = gru(inputs)
        error = torch.nn.functional.mse_loss(readout(states[1:]), inputs[:-1])
        phi = AutoPhi.apply(states, 4)
        optimizer.zero_grad()
        (error - bonus * phi).backward()
        optimizer.step()
    return error.item(), phi.item()


results = {bonus: train(bonus) for bonus in [0.0, 0.5]}
for bonus, (error, phi) in results.items():
    print(f"with a bonus of {bonus}, the error is {error:.3f} and Auto-Φ is {phi:.3f}")
