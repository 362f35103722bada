//! Opens a device, and hears of its faults.

use std::sync::{
    Arc, Mutex, OnceLock,
    atomic::{AtomicBool, Ordering::Relaxed},
};

use futures::{FutureExt, future::LocalBoxFuture};

use super::{kernels::Kernel, pass::Pass};
use crate::{Control, Error, Result, reservoir::Weights};

type RollOut = for<'a> fn(
    &'a Gpu,
    &'a Weights,
    &'a mut [Pass],
    &'a dyn Control,
) -> LocalBoxFuture<'a, Result<()>>;

/// An open device. Clones share it.
#[derive(Debug, Clone)]
pub struct Gpu {
    pub(super) device: wgpu::Device,
    pub(super) queue: wgpu::Queue,
    pipelines: Arc<Mutex<Vec<(Kernel, wgpu::ComputePipeline)>>>,
    /// The most bytes that one buffer may hold.
    pub(super) buffer_limit: usize,
    /// The first error that the device reported.
    fault: Arc<OnceLock<String>>,
    lost: Arc<AtomicBool>,
    info: wgpu::AdapterInfo,
    /// Called through a pointer, so that a program which never opens a device holds no kernels.
    pub(super) roll_out: RollOut,
    #[cfg(test)]
    pub(super) meter: super::Meter,
}

impl Gpu {
    /// Opens the fastest adapter, with WebGPU's default limits.
    pub async fn open() -> Result<Self> {
        let no_adapter = || Error::Device("no GPU adapter is available".into());
        // wgpu panics if it is asked for WebGPU where there is none, as in Node.
        #[cfg(target_family = "wasm")]
        if !wgpu::util::is_browser_webgpu_supported().await {
            return Err(no_adapter());
        }
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let power_preference = wgpu::PowerPreference::HighPerformance;
        let adapter = instance
            .request_adapter(&wgpu::RequestAdapterOptions {
                power_preference,
                ..Default::default()
            })
            .await
            .map_err(|_| no_adapter())?;
        let (device, queue) = adapter
            .request_device(&Default::default())
            .await
            .map_err(|error| Error::Device(format!("the GPU could not be opened: {error}")))?;

        let (fault, lost) = (Arc::new(OnceLock::new()), Arc::new(AtomicBool::new(false)));
        let (on_error, on_loss) = (fault.clone(), lost.clone());
        device.on_uncaptured_error(Arc::new(move |error| {
            on_error.get_or_init(|| format!("the GPU failed: {error}"));
        }));
        device.set_device_lost_callback(move |_, _| on_loss.store(true, Relaxed));
        Ok(Self {
            pipelines: Arc::default(),
            roll_out: |gpu, weights, passes, control| {
                gpu.run_passes(weights, passes, control).boxed_local()
            },
            buffer_limit: device.limits().max_storage_buffer_binding_size as usize,
            info: adapter.get_info(),
            device,
            queue,
            fault,
            lost,
            #[cfg(test)]
            meter: Default::default(),
        })
    }

    /// The adapter's name. Browsers may withhold it.
    pub fn name(&self) -> &str {
        if self.info.name.is_empty() { "WebGPU" } else { &self.info.name }
    }

    /// Whether the adapter is a program on the CPU: right for tests, and far slower than our own.
    pub fn is_software(&self) -> bool {
        self.info.device_type == wgpu::DeviceType::Cpu
    }

    /// Keeps every buffer under `bytes`, for a device with little memory to spare.
    #[cfg(test)]
    pub(crate) fn with_buffer_limit(self, bytes: usize) -> Self {
        Self { buffer_limit: self.buffer_limit.min(bytes), ..self }
    }

    /// Gives the device up. Work on it then fails as it does when a device is lost.
    #[cfg(test)]
    pub(crate) fn destroy(&self) {
        self.device.destroy();
    }

    /// Counts on `meter` what is asked of the device.
    #[cfg(test)]
    pub(crate) fn with_meter(self, meter: &super::Meter) -> Self {
        Self { meter: meter.clone(), ..self }
    }

    /// A kernel is compiled when it is first used.
    pub(super) fn pipeline(&self, kernel: Kernel) -> wgpu::ComputePipeline {
        let mut pipelines = self.pipelines.lock().expect("a fault is reported, and is no panic");
        if let Some((_, pipeline)) = pipelines.iter().find(|(known, _)| *known == kernel) {
            return pipeline.clone();
        }
        pipelines.push_mut((kernel, kernel.compile(&self.device))).1.clone()
    }

    /// Waits for a submission, or for all of them.
    ///
    /// wgpu panics where the driver reports a lost device to a wait, and offers no other way to
    /// wait. So that panic is caught here, and kept from being printed.
    #[cfg(not(target_family = "wasm"))]
    pub(super) fn wait(&self, submission_index: Option<wgpu::SubmissionIndex>) -> Result<()> {
        use std::{cell::Cell, panic, sync::Once};

        thread_local!(static IS_WAITING: Cell<bool> = const { Cell::new(false) });
        static HOOKED: Once = Once::new();
        HOOKED.call_once(|| {
            let usual = panic::take_hook();
            panic::set_hook(Box::new(move |panic| {
                if !IS_WAITING.get() {
                    usual(panic);
                }
            }));
        });
        IS_WAITING.set(true);
        let poll = || self.device.poll(wgpu::PollType::Wait { submission_index, timeout: None });
        let polled = panic::catch_unwind(panic::AssertUnwindSafe(poll));
        IS_WAITING.set(false);
        if matches!(polled, Ok(Ok(_))) { Ok(()) } else { Err(self.failure()) }
    }

    /// Why the device gave no answer. A loss brings errors in its wake, which say nothing more.
    pub(super) fn failure(&self) -> Error {
        let fault = self.fault.get().filter(|_| !self.lost.load(Relaxed));
        Error::Device(fault.map_or("the GPU device was lost", String::as_str).into())
    }

    pub(super) fn has_failed(&self) -> bool {
        self.fault.get().is_some() || self.lost.load(Relaxed)
    }
}
