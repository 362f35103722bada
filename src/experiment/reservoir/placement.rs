//! Which back end takes a run, and why.

use std::fmt::Display;

use super::trial::Trial;
use crate::{
    Error, Result,
    experiment::{Context, Host, Sheet},
    reservoir::gpu::Gpu,
    settings::BackendChoice,
};

/// Under this many multiplications, the CPU is done about as soon as a GPU is ready.
const WORTH_A_GPU: f64 = if cfg!(target_family = "wasm") { 2e10 } else { 1e11 };

/// The GPU if the run is to use it, and the reason either way. A run that had no use for a GPU
/// gives no reason.
#[derive(Debug, Clone, Default)]
pub(in crate::experiment) struct Placement {
    pub gpu: Option<Gpu>,
    pub reason: String,
}

impl Placement {
    pub(in crate::experiment) async fn choose(
        host: &dyn Host,
        choice: BackendChoice,
        work: f64,
    ) -> Result<Self> {
        if choice == BackendChoice::Cpu || choice == BackendChoice::Auto && work < WORTH_A_GPU {
            return Ok(Self::default());
        }
        Ok(match host.gpu().await {
            Err(cause @ Error::Device(_)) => Self::cpu(cause),
            Err(error) => return Err(error),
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
        })
    }

    /// Keeps the GPU only if it proves the faster.
    pub(super) async fn tried(self, trial: Trial<'_>, context: Context<'_>) -> Result<Self> {
        let Some(gpu) = &self.gpu else { return Ok(self) };
        let name = gpu.name();
        match trial.is_faster_on(gpu, context).await {
            Ok(true) => {
                let reason = format!("On the GPU ({name}): it beat the CPU in a short trial.");
                Ok(Self { reason, ..self })
            }
            Ok(false) => Ok(Self::cpu(format!("it beat the GPU ({name}) in a short trial"))),
            Err(cause @ Error::Device(_)) => Ok(Self::cpu(cause)),
            Err(error) => Err(error),
        }
    }

    pub(in crate::experiment) fn describe(&self, sheet: &mut Sheet) {
        if !self.reason.is_empty() {
            sheet.backend(self.gpu.is_some(), &self.reason);
        }
    }

    pub(in crate::experiment) fn cpu(cause: impl Display) -> Self {
        Self { gpu: None, reason: format!("On the CPU: {cause}.") }
    }
}
