//! Opens a device and compiles the kernels in `shaders/`.

use std::sync::{
    Arc, OnceLock,
    atomic::{AtomicBool, Ordering::Relaxed},
};

use crate::{
    Error, Result,
    corpus::SYMBOLS,
    math::{
        moments::FIXED_SCALE,
        simd::{TANH_DENOMINATOR, TANH_LIMIT, TANH_NUMERATOR},
    },
    reservoir::{ATTENTION_WIDTH, ATTENTION_WINDOW, weights::INPUT_STRIDE},
};

/// A device with the kernels compiled for it. Clones share it.
#[derive(Debug, Clone)]
pub struct Gpu {
    pub(super) device: wgpu::Device,
    pub(super) queue: wgpu::Queue,
    pub(super) kernels: Kernels,
    /// The most bytes that one buffer may hold.
    pub(super) buffer_limit: usize,
    /// The first error that the device reported.
    fault: Arc<OnceLock<String>>,
    lost: Arc<AtomicBool>,
    info: wgpu::AdapterInfo,
}

macro_rules! kernels {
    ($($name:ident),*) => {
        #[derive(Debug, Clone)]
        pub(super) struct Kernels {
            $(pub $name: wgpu::ComputePipeline,)*
        }

        impl Kernels {
            fn compile(device: &wgpu::Device) -> Self {
                Self {
                    $($name: compile(
                        device,
                        include_str!(concat!("../../../shaders/", stringify!($name), ".wgsl")),
                    ),)*
                }
            }
        }
    };
}
kernels!(recur, dense, block_mean, products, attend, activate, round, moments, winners);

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
            kernels: Kernels::compile(&device),
            buffer_limit: device.limits().max_storage_buffer_binding_size as usize,
            info: adapter.get_info(),
            device,
            queue,
            fault,
            lost,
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

    /// Waits for all the work that has been submitted.
    ///
    /// wgpu panics where the driver reports a lost device to a wait, and offers no other way to
    /// wait. So that panic is caught here, and kept from being printed.
    #[cfg(not(target_family = "wasm"))]
    pub(super) fn wait(&self) -> Result<()> {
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
        let poll = || self.device.poll(wgpu::PollType::wait_indefinitely());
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

fn compile(device: &wgpu::Device, kernel: &str) -> wgpu::ComputePipeline {
    let list = |terms: [f32; 5]| terms.map(|term| format!("{term:e}f")).join(", ");
    let source = format!(
        "const SYMBOLS = {SYMBOLS}u;
         const INPUT_STRIDE = {INPUT_STRIDE}u;
         const WIDTH = {ATTENTION_WIDTH}u;
         const WINDOW = {ATTENTION_WINDOW}u;
         const FIXED_SCALE = {FIXED_SCALE}f;
         const TANH_LIMIT = {TANH_LIMIT}f;
         const TANH_NUMERATOR = array({});
         const TANH_DENOMINATOR = array({});
         {}
         {kernel}",
        list(TANH_NUMERATOR),
        list(TANH_DENOMINATOR),
        include_str!("../../../shaders/common.wgsl"),
    );
    let source = wgpu::ShaderSource::Wgsl(source.into());
    device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    })
}
