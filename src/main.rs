//! The `phiscope` command.

use std::{env, process::ExitCode};

fn main() -> ExitCode {
    // With no desktop session, Mesa's device picker prints an error whenever a GPU is looked for.
    let asks_mesa = ["XDG_RUNTIME_DIR", "MESA_VK_DEVICE_SELECT", "DRI_PRIME"];
    if cfg!(target_os = "linux") && asks_mesa.iter().all(|name| env::var_os(name).is_none()) {
        // SAFETY: no other thread has been started, so none can be reading the environment.
        #[allow(unsafe_code)]
        unsafe {
            env::set_var("NODEVICE_SELECT", "1");
        }
    }
    phiscope::cli::main()
}
