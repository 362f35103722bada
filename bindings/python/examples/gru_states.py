"""Φ of a PyTorch GRU's hidden states."""

import torch

import phiscope

torch.manual_seed(0)
gru = torch.nn.GRU(input_size=8, hidden_size=512, batch_first=True)
with torch.no_grad():
    states, _ = gru(torch.randn(16, 250, 8))

# Its 512 units follow from 8 inputs with no noise, so Φ is taken of their main components. Each
# sequence is a trial, and its first steps, in which the state leaves 0, are dropped.
result = phiscope.phi(states[:, 20:], layout="trials-time-channels", components=8)
print(result)
