//! Every check, in an order that keeps the cores busy.

use std::{panic::resume_unwind, thread};

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::{
    python,
    setup::{self, FOR_TESTS, npx},
    site::{self, Text8},
};

type Check = fn(&Shell) -> Result<()>;

pub fn all(shell: &Shell) -> Result<()> {
    setup::rust_tools(shell)?;
    setup::wasm_target(shell)?;
    formats(shell)?;
    // This also builds the command line, which the browser tests compare the page with.
    let build: Check = |shell| Ok(cmd!(shell, "cargo test --release {FOR_TESTS} --no-run").run()?);
    let prepare: Check = |shell| {
        // It mostly waits for downloads.
        let environment: Check = |shell| {
            python::fresh_environment(shell, &shell.current_dir().join(python::ENVIRONMENT))
        };
        side_by_side(shell, environment, |shell| {
            setup::browsers_and_gpu_driver(shell).and_then(|()| page(shell))
        })
    };
    side_by_side(shell, build, prepare)?;
    side_by_side(shell, rust_and_python, lints)?;
    // An open page goes on drawing and filling in its curves, so whatever slows these adds to them.
    Ok(npx(shell, "playwright test")?.run()?)
}

/// No one check uses every core throughout. Only the second's changes to the environment are kept.
fn side_by_side(shell: &Shell, first: Check, second: Check) -> Result<()> {
    let other = shell.clone();
    let first = thread::spawn(move || first(&other));
    let second = second(shell);
    first.join().unwrap_or_else(|panic| resume_unwind(panic)).and(second)
}

/// The checks that need no build.
fn formats(shell: &Shell) -> Result<()> {
    cmd!(shell, "cargo fmt --all --check").run()?;
    cmd!(shell, "rustfmt --check --edition 2024 tests/drivers/reset.rs").run()?;
    python::lint(shell)?;
    Ok(npx(shell, "biome ci --error-on-warnings")?.run()?)
}

/// Builds the page and the npm library, and makes the checks of them that need no browser.
fn page(shell: &Shell) -> Result<()> {
    site::build(shell, Text8::Absent)?;
    npx(shell, "tsc")?.run()?;
    cmd!(shell, "node --test tests/package/package.test.js").run()?;
    Ok(npx(shell, "vitest run")?.run()?)
}

fn rust_and_python(shell: &Shell) -> Result<()> {
    cmd!(shell, "cargo test --release {FOR_TESTS}").run()?;
    python::test(shell)
}

/// Clippy's, for each target and set of features, and rustdoc's.
fn lints(shell: &Shell) -> Result<()> {
    let (wasm, native) = (site::wasm_flags()?, ["--package=phiscope", "--package=phiscope-python"]);
    cmd!(shell, "cargo clippy --release {FOR_TESTS} {native...} --all-targets -- -D warnings")
        .run()?;
    cmd!(shell, "cargo clippy {wasm...} -- -D warnings").run()?;
    // The wasm has the feature `gpu` and no other, and this has all but that. Naming wgpu and the
    // examples leaves the dependencies with the features that they have just been checked with.
    let without_gpu = ["--no-default-features", "--features=cli,wgpu/std", "--bins", "--examples"];
    cmd!(shell, "cargo clippy --release {FOR_TESTS} {without_gpu...} -- -D warnings").run()?;
    // With the tests' features, it finds the dependencies already checked.
    let features = "--features=phiscope-python/as-tested";
    cmd!(shell, "cargo doc --release {FOR_TESTS} {native...} {features} --lib --no-deps")
        .env("RUSTDOCFLAGS", "-D warnings")
        .run()?;
    Ok(cmd!(shell, "cargo clippy --package xtask -- -D warnings").run()?)
}
