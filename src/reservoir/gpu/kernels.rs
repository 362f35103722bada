//! The kernels in `shaders/`, and the constants that they share with the Rust code.

use crate::{
    corpus::SYMBOLS,
    math::{
        moments::FIXED_SCALE,
        simd::{TANH_DENOMINATOR, TANH_LIMIT, TANH_NUMERATOR},
    },
    reservoir::{ATTENTION_WIDTH, ATTENTION_WINDOW},
};

/// The kernels take four segments at a time, one in each component of a vector.
pub(super) const QUAD: usize = 4;
/// One value for each segment of a quad.
pub(super) type Quad = [f32; QUAD];
/// The most invocations that WebGPU promises a workgroup are a square of this side.
pub(super) const SIDE: usize = 16;
pub(super) const THREADS: usize = SIDE * SIDE;
/// A workgroup makes a square of this side of a matrix product.
pub(super) const TILE: usize = QUAD * SIDE;
/// The samples whose products `shaders/moments.wgsl` can sum exactly in f32.
pub(super) const RUN: usize = 256;
/// A quad of so many units fills the 16 KiB that WebGPU promises a workgroup.
pub(super) const RESIDENT_UNITS: usize = (16 << 10) / size_of::<Quad>();

/// Each has a file of its name.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Kernel {
    /// Its workgroups have `room` for so many units.
    Resident {
        room: usize,
    },
    Advance,
    Feedback,
    Project,
    Moments,
    Losses,
    Winners,
}

macro_rules! files {
    ($($name:literal),*) => {
        [$(include_str!(concat!("../../../shaders/", $name, ".wgsl"))),*].concat()
    };
}

impl Kernel {
    fn source(self) -> String {
        match self {
            Self::Resident { room } => {
                format!("const ROOM = {room}u;") + &files!("common", "tape", "step", "resident")
            }
            Self::Advance => files!("common", "tape", "step", "product", "advance"),
            Self::Feedback => files!("common", "feedback"),
            Self::Project => files!("common", "product", "project"),
            Self::Moments => files!("common", "tape", "moments"),
            Self::Losses => files!("common", "tape", "losses"),
            Self::Winners => files!("winners"),
        }
    }

    pub(super) fn compile(self, device: &wgpu::Device) -> wgpu::ComputePipeline {
        let list = |terms: [f32; 5]| terms.map(|term| format!("{term:e}f")).join(", ");
        let source = format!(
            "const SYMBOLS = {SYMBOLS}u;
             const WIDTH = {ATTENTION_WIDTH}u;
             const WINDOW = {ATTENTION_WINDOW}u;
             const SIDE = {SIDE}u;
             const THREADS = {THREADS}u;
             const TILE = {TILE}u;
             const RUN = {RUN}u;
             const FIXED_SCALE = {FIXED_SCALE}f;
             const TANH_LIMIT = {TANH_LIMIT}f;
             const TANH_NUMERATOR = array({});
             const TANH_DENOMINATOR = array({});
             {}",
            list(TANH_NUMERATOR),
            list(TANH_DENOMINATOR),
            self.source(),
        );
        let source = wgpu::ShaderSource::Wgsl(source.into());
        let module = wgpu::ShaderModuleDescriptor { label: None, source };
        device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &device.create_shader_module(module),
            entry_point: None,
            // Every kernel writes its workgroup's memory before it reads it.
            compilation_options: wgpu::PipelineCompilationOptions {
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
            cache: None,
        })
    }
}
