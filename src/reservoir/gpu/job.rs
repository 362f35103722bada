//! The buffers and dispatches of one piece of work on the device.

use std::cell::RefCell;

use bytemuck::Pod;
use wgpu::{Buffer, BufferUsages as Usage};

use super::{
    Gpu,
    kernels::{Kernel, QUAD, Quad},
};
use crate::{Error, Result};

/// Frees its buffers when dropped: a browser would otherwise wait for its garbage collector.
pub(super) struct Job<'a> {
    pub gpu: &'a Gpu,
    buffers: RefCell<Vec<Buffer>>,
}

/// A kernel bound to its buffers.
pub(super) struct Dispatch {
    pub pipeline: wgpu::ComputePipeline,
    pub bindings: wgpu::BindGroup,
    pub workgroups: [u32; 2],
    /// About how many multiplications' time it takes.
    pub work: f64,
}

impl<'a> Job<'a> {
    pub(super) fn new(gpu: &'a Gpu) -> Self {
        Self { gpu, buffers: RefCell::default() }
    }

    fn allocate(&self, bytes: usize, usage: Usage) -> Result<Buffer> {
        if bytes > self.gpu.buffer_limit {
            let [needed, limit] =
                [bytes, self.gpu.buffer_limit].map(|bytes| bytes.div_ceil(1 << 20));
            return Err(Error::Device(format!(
                "the job needs a buffer of {needed} MiB, past the GPU's limit of {limit} MiB"
            )));
        }
        // WebGPU refuses to bind an empty buffer.
        let size = bytes.max(1).next_multiple_of(size_of::<Quad>()) as u64;
        let descriptor =
            wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
        let buffer = self.gpu.device.create_buffer(&descriptor);
        self.buffers.borrow_mut().push(buffer.clone());
        Ok(buffer)
    }

    pub(super) fn zeros(&self, bytes: usize) -> Result<Buffer> {
        self.allocate(bytes, Usage::STORAGE | Usage::COPY_SRC)
    }

    /// `rows` values for each segment of so many quads.
    pub(super) fn matrix(&self, rows: usize, quads: usize) -> Result<Buffer> {
        self.zeros(rows * quads * QUAD * size_of::<f32>())
    }

    /// A buffer through which results come back.
    pub(super) fn staging(&self, bytes: u64) -> Result<Buffer> {
        self.allocate(bytes as usize, Usage::MAP_READ | Usage::COPY_DST)
    }

    pub(super) fn upload<T: Pod>(&self, values: &[T]) -> Result<Buffer> {
        let buffer =
            self.allocate(size_of_val(values), Usage::STORAGE | Usage::UNIFORM | Usage::COPY_DST)?;
        self.gpu.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(values));
        Ok(buffer)
    }

    /// Each number as one of a shader's words.
    pub(super) fn upload_words(&self, numbers: &[usize]) -> Result<Buffer> {
        self.upload(&Vec::from_iter(numbers.iter().map(|&number| number as u32)))
    }

    /// Binds the kernel's `Shape` and then `buffers`, in order.
    pub(super) fn bind(
        &self,
        kernel: Kernel,
        shape: &[usize],
        buffers: &[&Buffer],
        workgroups: [usize; 2],
        work: f64,
    ) -> Result<Dispatch> {
        let (shape, pipeline) = (self.upload_words(shape)?, self.gpu.pipeline(kernel));
        let entries =
            Vec::from_iter((0..).zip([&shape].iter().chain(buffers)).map(|(binding, buffer)| {
                wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() }
            }));
        let bindings = self.gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &entries,
        });
        Ok(Dispatch { pipeline, bindings, workgroups: workgroups.map(|count| count as u32), work })
    }
}

impl Drop for Job<'_> {
    fn drop(&mut self) {
        self.buffers.get_mut().iter().for_each(Buffer::destroy);
    }
}
