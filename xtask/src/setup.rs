//! Gets what a machine with only Rust and Node lacks, or says which command would.

use std::{env, path::PathBuf};

use anyhow::{Context, Result};
use which::which;
use xshell::{Cmd, Shell, cmd};

pub const WASM_TARGET: &str = "wasm32-unknown-unknown";

pub fn wasm_target(shell: &Shell) -> Result<()> {
    let libraries = cmd!(shell, "rustc --print target-libdir --target {WASM_TARGET}").read()?;
    if !shell.path_exists(libraries) {
        cmd!(shell, "rustup target add {WASM_TARGET}").run()?;
    }
    Ok(())
}

pub fn rust_tools(shell: &Shell) -> Result<()> {
    for (subcommand, component) in [("fmt", "rustfmt"), ("clippy", "clippy")] {
        if cmd!(shell, "cargo {subcommand} --version").ignore_stderr().read().is_err() {
            cmd!(shell, "rustup component add {component}").run()?;
        }
    }
    Ok(())
}

/// Installs the npm packages unless they are there for this very lock file.
pub fn npm_packages(shell: &Shell) -> Result<()> {
    const INSTALLED: &str = "node_modules/.installed-lock";
    let lock = shell.read_file("package-lock.json")?;
    if shell.read_file(INSTALLED).ok().as_ref() != Some(&lock) {
        let npm = which("npm").context("npm was not found: install Node 20.19 or later")?;
        cmd!(shell, "{npm} ci --no-audit --no-fund").run()?;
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

/// Tells the browser tests where Chromium is. On Linux, Mesa's software driver stands in for a GPU.
pub fn browser_and_gpu_driver(shell: &Shell) -> Result<()> {
    let browser = || {
        let installed = ["chromium", "chromium-browser", "google-chrome"].map(which);
        env::var_os("CHROMIUM").map(PathBuf::from).or(installed.into_iter().flatten().next())
    };
    let drivers = shell.read_dir("/usr/share/vulkan/icd.d").unwrap_or_default();
    let has_driver = drivers.iter().any(|driver| driver.to_string_lossy().contains("lvp_icd"));

    let mut packages = Vec::new();
    // Ubuntu has Chromium only as a snap.
    if browser().is_none()
        && shell.read_file("/etc/os-release").is_ok_and(|os| os.contains("ID=debian"))
    {
        packages.push("chromium");
    }
    if !has_driver && which("apt-get").is_ok() {
        packages.extend(["mesa-vulkan-drivers", "libvulkan1"]);
    }
    if !packages.is_empty() {
        let install = format!(
            "apt-get update && apt-get install -y --no-install-recommends {}",
            packages.join(" ")
        );
        let installed =
            cmd!(shell, "sh -c {install}").env("DEBIAN_FRONTEND", "noninteractive").run();
        installed
            .with_context(|| format!("run this, then try again:\n\n    sudo sh -c '{install}'"))?;
    }
    match browser() {
        Some(path) => shell.set_var("CHROMIUM", path),
        None => npx(shell, "playwright install --with-deps chromium")?.run()?,
    }
    Ok(())
}

/// `$PYTHON`, or an environment of our own with `benches/requirements.txt` in it.
pub fn python_with_peers(shell: &Shell) -> Result<PathBuf> {
    if let Some(python) = env::var_os("PYTHON") {
        return Ok(python.into());
    }
    let python = shell.current_dir().join("target/peers/bin/python");
    if !python.exists() {
        cmd!(shell, "python3 -m venv target/peers").run()?;
    }
    cmd!(shell, "{python} -m pip install --quiet -r benches/requirements.txt").run()?;
    Ok(python)
}
