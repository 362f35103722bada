//! A GPU driver that is reset in the middle of a run, as Vulkan itself reports it.

use std::{fs, process::Command};

use futures::executor::block_on;
use phiscope::experiment::Gpu;
use serde_json::Value;

use crate::support::{command, finish, result};

#[test]
fn the_run_goes_on_on_the_cpu() {
    let _gpu = block_on(Gpu::open())
        .expect("this test needs a Vulkan driver: `cargo xtask test` installs one");
    let maps = fs::read_to_string("/proc/self/maps").unwrap();
    let loader = maps.split_whitespace().find(|word| word.contains("/libvulkan.so")).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let mut build = Command::new("rustc");
    build.args([
        "--edition=2024",
        "--crate-type=cdylib",
        "-Dwarnings",
        "tests/drivers/reset.rs",
        "-o",
    ]);
    assert!(build.arg(folder.path().join("libvulkan.so.1")).status().unwrap().success());

    let job = "reservoir --units 48 --train-chars 5000 --valid-chars 3000";
    let on_cpu = result(folder.path(), &format!("{job} --backend cpu"));
    for moment in ["vkWait", "vkQueueSubmit", "vkGet"] {
        let mut run = command(folder.path(), &format!("{job} --backend gpu --json"));
        let run = finish(
            run.env("LD_LIBRARY_PATH", folder.path())
                .env("REAL_LOADER", loader)
                .env("RESET_AT", moment),
        );
        assert!(
            run.code == Some(0) && !run.stderr.contains("panicked"),
            "{moment}: {}",
            run.stderr
        );
        let report: Value = serde_json::from_str(&run.stdout).unwrap();
        assert_eq!(
            (&report["backend"], &report["metrics"]),
            (&on_cpu["backend"], &on_cpu["metrics"]),
            "{moment}"
        );
        assert!(report["notes"].to_string().contains("lost"), "{moment}: {}", report["notes"]);
    }
}
