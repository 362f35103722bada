"""The examples run, and find what was planted in them."""

import runpy
from pathlib import Path

import pytest

# Other libraries' warnings are not ours to fail on.
pytestmark = pytest.mark.filterwarnings("default")


def example(name):
    return runpy.run_path(str(Path(__file__).parents[1] / "examples" / name))


def test_the_eeg_study_finds_the_task_more_integrated():
    result = example("eeg_study.py")["result"]
    table = result.to_frame().pivot(index="file", columns="condition", values="phi_corrected_bits")
    assert len(table) == 8 and (table.task > table.rest).all()
    assert result.difference_p_value < 0.05


def test_a_wide_noiseless_gru_has_a_phi():
    result = example("gru_states.py")["result"]
    assert result.variables == 8
    assert result.phi_low_bits <= result.phi_corrected_bits <= result.phi_high_bits


def test_auto_phi_in_a_loss_rises():
    import torch

    names = example("auto_phi_loss.py")
    (_, without), (error, rewarded) = names["results"].values()
    assert rewarded > 1.5 * without and error < 0.1
    window = torch.randn(6, 4, dtype=torch.float64, requires_grad=True)
    assert torch.autograd.gradcheck(names["AutoPhi"].apply, (window, 2))
