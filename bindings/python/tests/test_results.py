"""What a result offers."""

import pickle

import numpy as np
import pytest

import phiscope
from support import chain


def test_metrics_and_series_are_attributes():
    result = phiscope.phi(chain(), lags=3, atoms=True)
    assert result.verdict.startswith("coupled")
    assert result.phi_corrected_bits == result.figures["phi_corrected_bits"]["value"]["number"]
    assert result.lag.tolist() == [1, 2, 3]
    assert result.lag_geometric_bits.dtype == np.float64
    assert result.synergy_matrix_bits.shape == (3, 3)
    assert {"verdict", "lag", "to_frame"} <= set(dir(result))
    assert not hasattr(result, "happiness")
    assert pickle.loads(pickle.dumps(result)).metrics == result.metrics


def test_a_result_is_a_data_frame():
    result = phiscope.phi(chain(), lags=3)
    assert result.to_frame().phi_bits.tolist() == [result.phi_bits]
    assert result.to_frame("lag").lag_geometric_bits.tolist() == result.lag_geometric_bits.tolist()
    with pytest.raises(ValueError, match="there are: lag"):
        result.to_frame("window")


def test_a_notebook_shows_names_as_text_and_links_to_the_page():
    result = phiscope.phi(chain(), channels=["<script>", "b", "c"])
    shown = result._repr_html_()
    assert "&lt;script&gt;" in shown and "<script>" not in shown
    assert 'href="http://127.0.0.1:4173/#phi?v=2&amp;' in shown
    assert result.url("https://example.org/") == "https://example.org/" + result.link
    assert repr(result).startswith("Φ, geometric")


def test_caveats_are_warnings_at_the_callers_line():
    with pytest.warns(phiscope.Caveat, match="column 4: it is constant") as caught:
        result = phiscope.phi(np.c_[chain(), np.ones(600)])
    assert [str(warning.message) for warning in caught] == result.notes
    assert caught[0].filename == __file__


def test_a_preset_comes_before_the_other_keywords():
    settings = phiscope.iit(preset="xor", noise=0.1).settings
    assert (settings["gates"], settings["noise"]) == ("A=B^C;B=A^C;C=A^B", 0.1)
    with pytest.raises(ValueError, match="preset paper needs"):
        phiscope.ngram(preset="paper", corpus="sample")


def test_a_model_and_its_predictions_can_be_kept():
    wave, small = np.sin(np.arange(1000) / 5), {"units": 20, "measure": ["forecast"]}
    model = phiscope.forecast(wave, keep_model=True, **small).model
    result = phiscope.forecast(wave, model=model, beyond=5, keep_predictions=True, **small)
    assert result.predictions["row"][-1] == 1005
    assert np.isnan(result.predictions["1"][-1])
    assert result.predictions["1 forecast"][-1] == pytest.approx(np.sin(1004 / 5), abs=0.01)


def test_the_atoms_frame_has_a_row_for_each_pair_and_can_be_changed():
    result = phiscope.atoms("simulated-eeg")
    frame = result.to_frame()
    assert list(frame.iloc[1, :2]) == ["F3", "C3"] and frame.shape == (28, 21)
    assert list(frame["sts_bits"]) == list(result.pair_sts_bits)
    frame.loc[0, "sts_bits"] = 0.0
    assert result.to_frame().loc[0, "sts_bits"] == result.pair_sts_bits[0]
