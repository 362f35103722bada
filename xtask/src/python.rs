//! Builds the Python package's wheel, and tests it in an environment of its own.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use crate::setup::{self, FOR_TESTS};

const PACKAGE: &str = "bindings/python";
const WHEELS: &str = "target/wheels";
pub const ENVIRONMENT: &str = "target/python";

/// A Python with the linters, maturin and uv.
pub fn tools(shell: &Shell) -> Result<PathBuf> {
    setup::python_with(shell, "target/linters", "benches/requirements-checks.txt")
}

pub fn lint(shell: &Shell) -> Result<()> {
    let python = tools(shell)?;
    cmd!(shell, "{python} -m ruff format --check benches {PACKAGE}").run()?;
    cmd!(shell, "{python} -m ruff check benches {PACKAGE}").run()?;
    cmd!(shell, "{python} -m mypy --config-file benches/mypy.ini benches").run()?;
    Ok(cmd!(shell, "{python} -m mypy {PACKAGE}/phiscope").run()?)
}

/// A new environment in `folder`, with what the tests and the examples need but phiscope. PyTorch
/// is gigabytes, which uv fetches side by side and keeps for the next time.
pub fn fresh_environment(shell: &Shell, folder: &Path) -> Result<()> {
    let (tools, python) = (tools(shell)?, python_in(folder));
    cmd!(shell, "{tools} -m uv venv --quiet --clear --python {tools} {folder}").run()?;
    let wanted = format!("--requirements={PACKAGE}/tests/requirements.txt");
    let unwanted = format!("--excludes={PACKAGE}/tests/unneeded.txt");
    Ok(cmd!(shell, "{tools} -m uv pip install --quiet --python {python} {wanted} {unwanted}")
        .run()?)
}

pub fn python_in(environment: &Path) -> PathBuf {
    environment.join("bin/python")
}

/// The wheel's file, and what cargo said while building it.
pub fn wheel(shell: &Shell, flags: &[&str]) -> Result<(PathBuf, String)> {
    let tools = tools(shell)?;
    shell.remove_path(WHEELS)?;
    let build = cmd!(shell, "{tools} -m maturin build --release -i {tools} -o {WHEELS} {flags...}");
    eprintln!("$ {build}");
    let output = build.ignore_status().output()?;
    let said = String::from_utf8_lossy(&output.stderr).into_owned();
    eprint!("{said}");
    ensure!(output.status.success(), "the wheel could not be built");
    Ok((shell.read_dir(WHEELS)?.pop().context("maturin made no wheel")?, said))
}

/// Installs a wheel in an environment, in place of any other of phiscope's.
pub fn install(shell: &Shell, wheel: &Path, environment: &Path) -> Result<PathBuf> {
    let (tools, python) = (tools(shell)?, python_in(environment));
    let again = "--reinstall-package=phiscope";
    cmd!(shell, "{tools} -m uv pip install --quiet --python {python} {again} {wheel}").run()?;
    Ok(python)
}

/// Around the core crate that the Rust tests have just built, since that takes minutes to compile.
fn wheel_as_tested(shell: &Shell) -> Result<PathBuf> {
    let (wheel, said) = wheel(shell, &[FOR_TESTS, "--features=as-tested", "--auditwheel=skip"])?;
    ensure!(
        !said.contains(" phiscope v"),
        "the core was compiled again for the wheel: give its dependencies the same features in the \
         tests (Cargo.toml's dev-dependencies) as in the wheel (the feature as-tested)"
    );
    Ok(wheel)
}

/// It needs the Rust tests' build, the npm library and the [`fresh_environment`].
pub fn test(shell: &Shell) -> Result<()> {
    let python = install(shell, &wheel_as_tested(shell)?, &shell.current_dir().join(ENVIRONMENT))?;
    // -P keeps the checkout out of the path, so that it is the wheel that is tested.
    Ok(cmd!(shell, "{python} -P -m pytest {PACKAGE}/tests").run()?)
}

/// Rewrites the stub of the experiments' functions. It needs the Rust tests' build.
pub fn write_stub(shell: &Shell) -> Result<()> {
    let python =
        install(shell, &wheel_as_tested(shell)?, &shell.current_dir().join("target/linters"))?;
    Ok(cmd!(shell, "{python} -P {PACKAGE}/tests/stub.py").run()?)
}
