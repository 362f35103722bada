//! The `phiscope` command.

use std::{env, process::ExitCode};

fn main() -> ExitCode {
    if let Some((name, value)) = phiscope::cli::quieting_variable() {
        // SAFETY: no other thread has been started, so none can be reading the environment.
        #[allow(unsafe_code)]
        unsafe {
            env::set_var(name, value);
        }
    }
    phiscope::cli::main()
}
