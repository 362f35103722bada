//! Which back end takes a run, and why.

use crate::{experiment::Host, reservoir::gpu::Gpu, settings::BackendChoice};

/// Under this many multiplications, the CPU is done about as soon as a GPU is ready.
const WORTH_A_GPU: f64 = if cfg!(target_family = "wasm") { 2e10 } else { 1e11 };

/// The GPU if the run is to use it, and the reason either way.
pub async fn choose(host: &dyn Host, choice: BackendChoice, work: f64) -> (Option<Gpu>, String) {
    match choice {
        BackendChoice::Cpu => return (None, "On the CPU, as asked.".into()),
        BackendChoice::Auto if work < WORTH_A_GPU => {
            return (None, "On the CPU: the job is too small to gain from a GPU.".into());
        }
        _ => {}
    }
    match host.gpu().await {
        Err(error) => (None, fallback(&error)),
        Ok(gpu) if !gpu.is_software() => {
            let reason = format!("On the GPU ({}).", gpu.name());
            (Some(gpu), reason)
        }
        Ok(gpu) if choice == BackendChoice::Gpu => {
            let reason =
                format!("On a software GPU ({}), as asked. It is slower than the CPU.", gpu.name());
            (Some(gpu), reason)
        }
        Ok(_) => (None, fallback(&"the only GPU adapter is a software one")),
    }
}

pub fn fallback(cause: &impl std::fmt::Display) -> String {
    format!("On the CPU: {cause}.")
}
