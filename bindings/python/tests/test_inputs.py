"""Arrays and data frames are read as the files that they would be saved as."""

import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import phiscope
from support import COMMAND, as_trials, chain, figures, report_of

X = chain()


@pytest.mark.parametrize(
    "array",
    [
        X,
        np.asfortranarray(X),
        X.astype(np.float32),
        X.astype(np.float16),
        X.astype(">f8"),
        (100 * X).astype(np.int16),
        X[::-2, ::2],
        as_trials(X, 4),
        np.asfortranarray(as_trials(X, 4)),
    ],
)
def test_an_array_is_its_npy_file(array, tmp_path):
    np.save(file := tmp_path / "x.npy", array)
    result = phiscope.phi(array)
    assert figures(result.report) == figures(phiscope.phi(file).report)
    assert result.settings["data-hash"] == phiscope.phi(file.read_bytes()).settings["data-hash"]


def test_other_kinds_of_numbers_are_converted():
    for same in [X.astype(np.longdouble), X.tolist(), np.ma.masked_array(X)]:
        assert phiscope.phi(same).metrics == phiscope.phi(X).metrics
    with pytest.raises(ValueError, match="sample 6, column 1"):
        phiscope.phi(np.ma.masked_equal(X, X[5, 0]))


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
def test_an_array_in_one_piece_is_not_copied(dtype, order):
    array = np.random.default_rng(0).standard_normal((100_000, 4)).astype(dtype, order=order)
    tracemalloc.start()
    phiscope.atoms(array, clean="off")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < array.nbytes / 4


def test_no_axis_is_guessed_and_the_link_says_so(tmp_path):
    trials = as_trials(X, 60)
    result = phiscope.phi(trials, order=1)
    assert (result.variables, result.transitions) == (3, 60 * 9)
    with open(tmp_path / result.settings["data"], "wb") as file:
        np.save(file, trials)
    replayed = report_of(COMMAND, "run", result.link, "--json", cwd=tmp_path)
    assert figures(replayed) == figures(result.report)

    assert list(phiscope.phi([trials], order=1).to_frame().transitions) == [60 * 9]
    with pytest.raises(ValueError, match="layout"):
        phiscope.phi(chain(2000).T)
    assert phiscope.phi(X.T, layout="channels-time").metrics == phiscope.phi(X).metrics


def test_rate_is_the_time_step():
    assert phiscope.phi(X, rate=250, lag_time=0.012).lag_rows == 3


def test_channels_are_named():
    result = phiscope.phi(X, channels=["Fz", "Cz", "Pz"], partition=[["Fz", "Pz"], ["Cz"]])
    assert result.partition == [["Fz", "Pz"], ["Cz"]]


@pytest.mark.parametrize(
    "index",
    [
        pd.RangeIndex(600),
        pd.Index(np.arange(600) / 250, name="time"),
        pd.date_range("2024-01-01", periods=600, freq="h", name="date"),
        pd.timedelta_range(0, periods=600, freq="4ms", name="elapsed"),
    ],
)
def test_a_data_frame_is_its_csv_file(index, tmp_path):
    frame = pd.DataFrame(X, index, ["Fz", "Cz", "Pz"]).astype({"Pz": "Float64"})
    frame["condition"] = pd.Categorical(["rest"] * 300 + ["task"] * 300)
    frame["epoch"], frame["subject"] = np.arange(600) // 100, "s01"
    frame.to_csv(file := tmp_path / "x.csv", index=index.name is not None)
    result = phiscope.phi(frame)
    assert figures(result.report) == figures(phiscope.phi(file).report)
    assert (result.variables, result.conditions) == (3, ["rest", "task"])
    assert result.notes == phiscope.phi(file).notes


def test_conditions_arrays_are_one_table_with_trials_and_conditions():
    rest, task = chain(400, 0.1, seed=1), chain(600, 0.5, seed=2)
    frame = pd.DataFrame(np.vstack([rest, task]), columns=["a", "b", "c"])
    frame["condition"], frame["trial"] = ["rest"] * 400 + ["task"] * 600, np.arange(1000) // 100
    arrays = {"task": as_trials(task, 6), "rest": as_trials(rest, 4)}
    result = phiscope.phi(arrays, paired=("rest", "task"), channels=["a", "b", "c"])
    assert figures(result.report) == figures(phiscope.phi(frame).report)
    assert not any("condition in column" in note for note in result.notes)


def test_a_group_takes_every_kind_of_recording_and_loses_none_to_a_bad_one(tmp_path):
    def subject(seed):
        return {"rest": chain(300, 0.1, seed), "task": chain(300, 0.6, seed + 100)}

    def frame(seed):
        table = pd.DataFrame(np.vstack(list(subject(seed).values())), columns=["1", "2", "3"])
        return table.add_prefix("ch").assign(condition=["rest"] * 300 + ["task"] * 300)

    frame(2).to_csv(file := tmp_path / "two.csv", index=False)
    bad = {"rest": X, "task": X[:, :2]}
    mixed = {"0": subject(0), "1": frame(1), "2": file, "bad": bad}
    with pytest.warns(phiscope.Caveat, match='"task", there are 2 channels, and "rest" has 3'):
        table = phiscope.phi(mixed, paired=("rest", "task")).to_frame()
    plain = phiscope.phi([subject(seed) for seed in range(3)], paired=("rest", "task")).to_frame()
    assert list(table.file) == ["0", "0", "1", "1", "2", "2", "bad"]
    assert list(table.phi_corrected_bits[:6]) == list(plain.phi_corrected_bits)


def test_a_path_object_is_never_a_built_in_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.savetxt("pair", X)
    assert [phiscope.phi(data).variables for data in ["pair", Path("pair")]] == [2, 3]


def test_a_text_may_be_bytes():
    text = b"some words of my own, and more. " * 300
    assert phiscope.ngram(corpus=text).report["corpus"]["name"] == "your corpus"


INFINITE = np.where(X[7, 1] == X, np.inf, X)


@pytest.mark.parametrize(
    ("data", "settings", "message"),
    [
        (X, {"lag": 0}, 'lag must be a whole number from 1 to 1,000,000,000, not "0"'),
        (X, {"lagg": 1}, 'there is no setting named "lagg"; did you mean lag?'),
        (X, {"coupling": (0, 3)}, "coupling must be a number"),
        (X, {"preset": "nothing"}, "there is no preset named"),
        (X, {"rate": 0}, "rate must be"),
        (X, {"rate": 250, "time_step": 1}, "only one of them"),
        (X, {"threads": -1}, "threads must be"),
        (X, {"channels": ["a", "b", "b"]}, "3 different names for its channels, and 2 were"),
        (pd.DataFrame(X), {"channels": ["a", "b", "c"]}, "use columns"),
        (X + 0j, {}, "real numbers, and this holds complex128"),
        (X.astype(str), {}, "real numbers"),
        (3.0, {}, "an array is needed"),
        (X[:0], {}, "no column holds a signal"),
        (X[:, :0], {}, "no column holds a signal"),
        (X[:4], {}, "cannot be measured"),
        (X.reshape(2, 3, 100, 3), {}, r"its shape is \[2, 3, 100, 3\]"),
        (INFINITE, {}, "sample 8, column 2"),
        ({"a": X, "b": INFINITE}, {"paired": "a,b"}, "sample 608, column 2"),
        ({"a": X, "b": X[:0]}, {"paired": "a,b"}, '"b", the array is empty'),
        (pd.DataFrame(), {}, "no column holds a signal"),
        ([], {}, "there are no recordings"),
        ({"pair": X, "other": X}, {}, "stands for simulated data"),
        ({1: X, "1": X}, {}, "unlike the others"),
        ("missing.csv", {}, '"missing.csv" cannot be measured'),
    ],
)
def test_bad_input_is_a_value_error_that_names_the_cause(data, settings, message):
    with pytest.raises(ValueError, match=message):
        phiscope.phi(data, **settings)


def test_an_argument_is_neither_dropped_nor_made_up():
    for call in [phiscope.phi, lambda: phiscope.phi(None), lambda: phiscope.iit(np.eye(2))]:
        with pytest.raises(TypeError):
            call()
