//! A job that the memory cannot hold is refused, and told how much it needs.

use std::process::Command;

use crate::support::finish;

fn with_a_gigabyte(arguments: &str) -> crate::support::Finished {
    let script = format!("ulimit -v 1000000; exec \"$0\" {arguments}");
    finish(Command::new("sh").args(["-c", &script, env!("CARGO_BIN_EXE_phiscope")]))
}

#[test]
fn what_does_not_fit_is_refused_and_what_fits_runs() {
    for arguments in [
        "reservoir --units 16384 --threads 2",
        "transformer --width 256 --layers 8 --context 512 --heads 8 --steps 1 --threads 4",
    ] {
        let run = with_a_gigabyte(arguments);
        assert_eq!(run.code, Some(2), "{arguments}: {}", run.stderr);
        assert!(
            run.stderr.contains("needs about") && run.stderr.contains("MB is to spare"),
            "{}",
            run.stderr
        );
    }
    let run =
        with_a_gigabyte("reservoir --units 1024 --backend cpu --train-chars 5000 --threads 2");
    assert_eq!(run.code, Some(0), "{}", run.stderr);
}
