"""The package as a whole: its functions, its types and its command."""

import importlib.metadata
import inspect
import re
import signal
import subprocess
import sys

import phiscope
import stub
from support import COMMAND, figures, report_of


def test_the_stub_matches_the_settings_tables():
    assert stub.FILE.read_text("utf-8") == stub.stub(), "it is out of date: run `cargo xtask docs`"


def test_it_is_one_abi3_wheel_that_needs_only_numpy():
    package = importlib.metadata.distribution("phiscope")
    assert [re.match(r"\w+", needed)[0] for needed in package.requires] == ["numpy"]
    assert "-abi3-" in package.read_text("WHEEL")
    assert {"py.typed", "_functions.pyi"} <= {file.name for file in package.files}
    script = "import phiscope, sys; phiscope.iit(); sys.exit('pandas' in sys.modules)"
    subprocess.run([sys.executable, "-P", "-c", script], check=True)


def test_a_function_shows_its_settings():
    parameters = inspect.signature(phiscope.forecast).parameters
    assert parameters["rho"].default == phiscope.forecast(steps=300, units=8).settings["rho"]
    assert parameters["scale_weights"].default is True
    assert "lambda_: Ridge penalty" in phiscope.forecast.__doc__
    assert "paired" in inspect.signature(phiscope.phi).parameters


def test_the_command_gives_results_and_refuses_bad_input():
    assert figures(report_of(COMMAND, "iit", "--json")) == figures(phiscope.iit().report)
    refused = subprocess.run([COMMAND, "iit", "--slope=-1"], capture_output=True, text=True)
    assert refused.returncode == 2
    assert refused.stderr.startswith("error: slope must be")
    version = subprocess.check_output([sys.executable, "-P", "-m", "phiscope", "--version"])
    assert version.split() == [b"phiscope", phiscope.__version__.encode()]


def test_a_sweep_starts_the_command_again_for_each_run(tmp_path):
    (tmp_path / "numpy.py").write_text("raise SystemExit('the working folder was searched')")
    (tmp_path / "slopes.toml").write_text('command = "iit"\n[grid]\nslope = [2, 3]\n')
    swept = report_of(COMMAND, "sweep", "slopes.toml", "--json", cwd=tmp_path)
    for slope in [2, 3]:
        assert repr(phiscope.iit(slope=slope).system_phi) in repr(swept)


def test_ctrl_c_ends_the_command():
    with subprocess.Popen(
        [COMMAND, "phi", "-"], stdin=subprocess.PIPE, stderr=subprocess.PIPE
    ) as run:
        # More than a pipe holds, so the command itself is reading by the time that this returns.
        run.stdin.write(b"1,2\n" * 100_000)
        run.stdin.flush()
        run.send_signal(signal.SIGINT)
        assert run.wait(timeout=10) == 130
        assert run.stderr.read() == b"interrupted\n"
