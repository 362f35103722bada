"""A reservoir as a model, and Auto-Φ, beside plain NumPy."""

import pickle
import subprocess

import numpy as np
import pytest

import phiscope
from support import COMMAND, as_trials, chain

TIME = np.arange(2200) / 8
WAVES = np.c_[3 * np.sin(TIME) + 10, np.cos(2 * TIME)]


@pytest.mark.parametrize("shape", [(20, 6), (5, 9)])
def test_auto_phi_and_its_gradient_match_the_definition(shape):
    def plain(window):
        values = np.linalg.eigvalsh(np.cov(window.T, bias=True))
        return np.linalg.norm(values[:-2]) / (np.linalg.norm(values) + 1e-9)

    window = np.random.default_rng(0).standard_normal(shape)
    value, gradient = phiscope.auto_phi(np.asfortranarray(window), rank=2)
    assert value == pytest.approx(plain(window), rel=1e-12)
    nudges = 1e-6 * np.eye(window.size).reshape(-1, *shape)
    slopes = [(plain(window + nudge) - plain(window - nudge)) / 2e-6 for nudge in nudges]
    assert np.abs(gradient).max() > 0.01
    assert gradient == pytest.approx(np.reshape(slopes, shape), abs=1e-8)


def test_auto_phi_is_nothing_where_nothing_is_left():
    for window, rank in [(np.ones((8, 4)), 1), (chain(50), 3), (chain(50)[:, [0, 0, 1]], 2)]:
        value, gradient = phiscope.auto_phi(window, rank)
        assert value == 0 and not gradient.any()


def test_a_reservoir_maps_one_signal_to_another():
    u = np.random.default_rng(0).uniform(size=3000)
    y = 5 * np.roll(u, 3) + 2
    model = phiscope.Reservoir(units=40, rho=0.9).fit(u[:2000], y[:2000])
    assert model.result.test_nrmse < 0.05
    errors = model.predict(u[2000:])[100:] - y[2100:]
    assert np.sqrt(np.mean(errors**2)) < 0.05 * y.std()
    assert np.array_equal(pickle.loads(pickle.dumps(model)).predict(u), model.predict(u))


def test_its_states_and_outputs_are_those_of_the_command_line(tmp_path):
    u = chain(1000)
    model = phiscope.Reservoir(units=24).fit(u)
    np.save(tmp_path / "u.npy", u)
    (tmp_path / "model").write_bytes(model.result.model)
    subprocess.run([COMMAND, "export", "model", "out", "--states=u.npy"], cwd=tmp_path, check=True)
    assert np.array_equal(model.states(u), np.load(tmp_path / "out/states.npy"))

    listed = phiscope.forecast(u, units=24, beyond=5, measure="forecast", keep_predictions=True)
    forecasts = listed.predictions["2 forecast"]
    assert model.result.test_nrmse == listed.test_nrmse
    assert model.predict(u)[-101:-1, 1] == pytest.approx(forecasts[-105:-5], abs=1e-3)
    assert model.generate(5)[:, 1] == pytest.approx(forecasts[-5:], abs=1e-3)


@pytest.mark.parametrize("y", [None, WAVES[1:2001]])
def test_a_reservoir_goes_on_unaided(y):
    model = phiscope.Reservoir(units=50).fit(WAVES[:2000], y)
    assert model.generate(200) == pytest.approx(WAVES[2000:], abs=0.02)
    assert model.generate(50, after=WAVES[:700]) == pytest.approx(WAVES[700:750], abs=0.02)


def test_each_trial_starts_from_rest_and_no_input_is_left_out():
    u = chain(1200)
    u[:, 0], u[:, 1] = np.arange(1200) % 400, np.arange(1200) // 50 % 2
    trials = as_trials(u, 3)
    model = phiscope.Reservoir(units=16).fit(trials, trials[:, 2:] ** 2)
    assert model.result.inputs == ["u1", "u2", "u3"]
    assert model.predict(trials).shape == (3, 1, 400)
    assert np.array_equal(model.states(trials)[1].T, model.states(u[400:800]))


def test_bad_arrays_are_refused_by_name():
    u = chain()
    model = phiscope.Reservoir(units=8).fit(u, u[:, 0] ** 2)
    for call, message in [
        (lambda: phiscope.Reservoir().predict(u), "call fit first"),
        (lambda: phiscope.Reservoir().fit(u, u[1:]), r"\[600, 3\] and \[599, 3\]"),
        (lambda: phiscope.Reservoir(rho=-1).fit(u), "rho must be"),
        (lambda: phiscope.Reservoir(columns="1").fit(u), "no setting columns"),
        (lambda: model.predict(u[:, :2]), "the model reads the columns"),
        (lambda: model.predict(np.c_[u, u]), "the model reads the columns"),
        (lambda: model.states(u * np.nan), "row 1, column 1 has NaN"),
        (lambda: model.states(u[:0]), "not empty"),
        (lambda: model.generate(5), "a target for each input"),
        (lambda: model.generate(-1), "steps must be"),
        (lambda: phiscope.auto_phi(u[:, 0]), "time × units"),
        (lambda: phiscope.auto_phi(u[:1]), "at least 2 rows"),
        (lambda: phiscope.auto_phi(u[:0]), "at least 2 rows"),
        (lambda: phiscope.auto_phi(u * np.inf), "row 1, column 1"),
        (lambda: phiscope.auto_phi(u, rank=1.5), "rank must be"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()
