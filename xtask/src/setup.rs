//! Gets what a machine with only Rust and Node lacks, or says which command would.

use std::{env, path::PathBuf};

use anyhow::{Context, Result, anyhow};
use which::which;
use xshell::{Cmd, Shell, cmd};

pub const FOR_TESTS: &str = "--config=.cargo/tests.toml";
pub const WASM_TARGET: &str = "wasm32-unknown-unknown";

/// If it fails, the error ends with the command for someone who has the right to run it.
fn install(command: Cmd, prefix: &str) -> Result<()> {
    let advice = format!("run this, then try again:\n\n    {prefix}{command}\n");
    command.run().map_err(|_| anyhow!("something could not be installed. To do so, {advice}"))
}

pub fn wasm_target(shell: &Shell) -> Result<()> {
    let libraries = cmd!(shell, "rustc --print target-libdir --target {WASM_TARGET}").read()?;
    if !shell.path_exists(libraries) {
        install(cmd!(shell, "rustup target add {WASM_TARGET}"), "")?;
    }
    Ok(())
}

pub fn rust_tools(shell: &Shell) -> Result<()> {
    for (subcommand, component) in [("fmt", "rustfmt"), ("clippy", "clippy")] {
        if cmd!(shell, "cargo {subcommand} --version").ignore_stderr().read().is_err() {
            install(cmd!(shell, "rustup component add {component}"), "")?;
        }
    }
    Ok(())
}

/// Installs the npm packages unless they are there for this very lock file.
pub fn npm_packages(shell: &Shell) -> Result<()> {
    const INSTALLED: &str = "node_modules/.installed-lock";
    let lock = shell.read_file("package-lock.json")?;
    if shell.read_file(INSTALLED).ok().as_ref() != Some(&lock) {
        let npm = which("npm").context("npm was not found: install Node 26 or later")?;
        // The package's own `prepare` script is this program.
        cmd!(shell, "{npm} ci --include=dev --ignore-scripts --global=false --no-audit --no-fund")
            .run()?;
        shell.write_file(INSTALLED, lock)?;
    }
    Ok(())
}

/// A program from the npm packages, with its arguments.
pub fn npx<'a>(shell: &'a Shell, words: &str) -> Result<Cmd<'a>> {
    npm_packages(shell)?;
    let (npx, words) = (which("npx")?, words.split(' '));
    Ok(cmd!(shell, "{npx} --no -- {words...}"))
}

/// Tells the browser tests where Chromium and Firefox are. On Linux, Mesa's software driver stands
/// in for a GPU.
pub fn browsers_and_gpu_driver(shell: &Shell) -> Result<()> {
    let find = |variable: &str, names: &[&str]| {
        env::var_os(variable).map(PathBuf::from).or(names.iter().find_map(|name| which(name).ok()))
    };
    // The first has no windows to set up, so it opens a page sooner.
    let names = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"];
    let chromium = || find("CHROMIUM", &names);
    let firefox = || find("FIREFOX", &["firefox-esr", "firefox"]);
    let drivers = shell.read_dir("/usr/share/vulkan/icd.d").unwrap_or_default();
    let has_driver = drivers.iter().any(|driver| driver.to_string_lossy().contains("lvp_icd"));
    // Ubuntu has the browsers only as snaps.
    let is_debian = shell.read_file("/etc/os-release").is_ok_and(|os| os.contains("ID=debian"));
    let packages = [
        (is_debian && chromium().is_none(), "chromium-headless-shell"),
        (is_debian && firefox().is_none(), "firefox-esr"),
        (!has_driver && which("apt-get").is_ok(), "mesa-vulkan-drivers libvulkan1"),
    ];
    let lacking =
        Vec::from_iter(packages.iter().filter(|package| package.0).map(|package| package.1));
    if !lacking.is_empty() {
        apt_get(shell, &lacking.join(" "))?;
    }

    match chromium() {
        Some(path) => shell.set_var("CHROMIUM", path),
        None => install(npx(shell, "playwright install --with-deps chromium")?, "")?,
    }
    let firefox = match firefox() {
        Some(path) => path,
        None => {
            let download = npx(shell, "browsers install firefox@stable --format {{path}} --path")?;
            download.arg(shell.current_dir().join("target/browsers")).read()?.into()
        }
    };
    shell.set_var("FIREFOX", firefox);
    Ok(())
}

/// `$PYTHON`, or an environment of our own with `benches/requirements.txt` in it.
pub fn python_with_peers(shell: &Shell) -> Result<PathBuf> {
    match env::var_os("PYTHON") {
        Some(python) => Ok(python.into()),
        None => python_with(shell, "target/peers", "benches/requirements.txt"),
    }
}

/// A Python environment in `folder`, with the packages of a requirements file.
pub fn python_with(shell: &Shell, folder: &str, requirements: &str) -> Result<PathBuf> {
    let python = shell.current_dir().join(folder).join("bin/python");
    if !python.exists() {
        if cmd!(shell, "python3 -c 'import ensurepip'").quiet().ignore_stderr().run().is_err() {
            apt_get(shell, "python3-venv")?;
        }
        cmd!(shell, "python3 -m venv {folder}").run()?;
    }
    cmd!(shell, "{python} -m pip install --quiet --disable-pip-version-check -r {requirements}")
        .run()?;
    Ok(python)
}

fn apt_get(shell: &Shell, packages: &str) -> Result<()> {
    let apt = "DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends";
    let script = format!("apt-get update && {apt} {packages}");
    install(cmd!(shell, "sh -c {script}"), "sudo ")
}
