//! Which back end takes a run, and why.

use std::fmt::Display;

use crate::{
    experiment::{Host, Sheet},
    reservoir::gpu::Gpu,
    settings::BackendChoice,
};

/// Under this many multiplications, the CPU is done about as soon as a GPU is ready.
const WORTH_A_GPU: f64 = if cfg!(target_family = "wasm") { 2e10 } else { 1e11 };

/// The GPU if the run is to use it, and the reason either way.
#[derive(Debug, Clone)]
pub(in crate::experiment) struct Placement {
    pub gpu: Option<Gpu>,
    pub reason: String,
}

impl Placement {
    pub(in crate::experiment) async fn choose(
        host: &dyn Host,
        choice: BackendChoice,
        work: f64,
    ) -> Self {
        match choice {
            BackendChoice::Cpu => {
                return Self { gpu: None, reason: "On the CPU, as asked.".into() };
            }
            BackendChoice::Auto if work < WORTH_A_GPU => {
                return Self::cpu("the job is too small to gain from a GPU");
            }
            _ => {}
        }
        match host.gpu().await {
            Err(error) => Self::cpu(error),
            Ok(gpu) if !gpu.is_software() => {
                Self { reason: format!("On the GPU ({}).", gpu.name()), gpu: Some(gpu) }
            }
            Ok(gpu) if choice == BackendChoice::Gpu => {
                let reason = format!(
                    "On a software GPU ({}), as asked. It is slower than the CPU.",
                    gpu.name()
                );
                Self { gpu: Some(gpu), reason }
            }
            Ok(_) => Self::cpu("the only GPU adapter is a software one"),
        }
    }

    pub(in crate::experiment) fn describe(&self, sheet: &mut Sheet) {
        sheet.backend(self.gpu.is_some(), &self.reason);
    }

    pub(in crate::experiment) fn cpu(cause: impl Display) -> Self {
        Self { gpu: None, reason: format!("On the CPU: {cause}.") }
    }
}
