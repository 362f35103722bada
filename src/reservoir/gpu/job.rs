//! The buffers and dispatches of one piece of work on the device.

use std::cell::RefCell;

use bytemuck::Pod;
use futures::channel::oneshot;
use wgpu::{Buffer, BufferUsages as Usage};

use super::Gpu;
use crate::{
    Error, Result,
    math::{
        dense::{Dense, PANEL},
        simd::Lanes,
    },
};

/// Invocations in a workgroup, along x and y. `attend` has its own size and is given one workgroup.
const WORKGROUP: [usize; 2] = [4, 16];

/// Frees its buffers when dropped: a browser would otherwise wait for its garbage collector.
pub(super) struct Job<'a> {
    pub gpu: &'a Gpu,
    buffers: RefCell<Vec<Buffer>>,
}

/// A kernel bound to its buffers.
pub(super) struct Dispatch {
    pipeline: wgpu::ComputePipeline,
    bindings: wgpu::BindGroup,
    workgroups: [u32; 3],
}

/// `rows` values for each segment of `groups` groups, laid out as `shaders/common.wgsl` says.
pub(super) struct Matrix {
    pub buffer: Buffer,
    pub rows: usize,
    pub groups: usize,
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
        let size = bytes.max(1).next_multiple_of(16) as u64;
        let descriptor =
            wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
        let buffer = self.gpu.device.create_buffer(&descriptor);
        self.buffers.borrow_mut().push(buffer.clone());
        Ok(buffer)
    }

    pub(super) fn zeros(&self, bytes: usize) -> Result<Buffer> {
        self.allocate(bytes, Usage::STORAGE | Usage::COPY_SRC)
    }

    pub(super) fn matrix(&self, rows: usize, groups: usize) -> Result<Matrix> {
        Ok(Matrix { buffer: self.zeros(rows * groups * size_of::<Lanes>())?, rows, groups })
    }

    pub(super) fn upload<T: Pod>(&self, values: &[T]) -> Result<Buffer> {
        let buffer =
            self.allocate(size_of_val(values), Usage::STORAGE | Usage::UNIFORM | Usage::COPY_DST)?;
        self.gpu.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(values));
        Ok(buffer)
    }

    /// Binds the kernel's `Shape` and then `buffers`, in order, for at least `invocations`.
    pub(super) fn bind(
        &self,
        pipeline: &wgpu::ComputePipeline,
        shape: &[usize],
        buffers: &[&Buffer],
        invocations: [usize; 3],
    ) -> Result<Dispatch> {
        let shape = self.upload(&shape.iter().map(|&word| word as u32).collect::<Vec<_>>())?;
        let entries: Vec<_> = (0..)
            .zip([&shape].iter().chain(buffers))
            .map(|(binding, buffer)| wgpu::BindGroupEntry {
                binding,
                resource: buffer.as_entire_binding(),
            })
            .collect();
        let bindings = self.gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &entries,
        });
        let [x, y, z] = invocations;
        let workgroups = [x.div_ceil(WORKGROUP[0]), y.div_ceil(WORKGROUP[1]), z].map(|n| n as u32);
        Ok(Dispatch { pipeline: pipeline.clone(), bindings, workgroups })
    }

    /// `output = map · input`, or `+=` if it `adds`.
    pub(super) fn product(
        &self,
        map: &Dense,
        input: &Matrix,
        output: &Matrix,
        adds: bool,
    ) -> Result<Dispatch> {
        self.bind(
            &self.gpu.kernels.dense,
            &[map.rows(), map.columns(), input.rows, adds.into()],
            &[&self.upload(map.packed())?, &input.buffer, &output.buffer],
            [4, map.rows().div_ceil(PANEL), input.groups],
        )
    }

    pub(super) fn submit<'d>(&self, dispatches: impl IntoIterator<Item = &'d Dispatch>) {
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        for Dispatch { pipeline, bindings, workgroups: [x, y, z] } in dispatches {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, bindings, &[]);
            pass.dispatch_workgroups(*x, *y, *z);
        }
        drop(pass);
        self.gpu.queue.submit([encoder.finish()]);
    }

    /// A buffer through which to [`read`](Self::read) up to `bytes`.
    pub(super) fn staging(&self, bytes: u64) -> Result<Buffer> {
        self.allocate(bytes as usize, Usage::MAP_READ | Usage::COPY_DST)
    }

    /// Waits for the work submitted so far, then fills `values` from the start of `buffer`.
    pub(super) async fn read<T: Pod>(
        &self,
        buffer: &Buffer,
        staging: &Buffer,
        values: &mut [T],
    ) -> Result<()> {
        let Gpu { device, queue, .. } = self.gpu;
        let bytes = size_of_val(values) as u64;
        let mut encoder = device.create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(buffer, 0, staging, 0, bytes);
        queue.submit([encoder.finish()]);

        let (sender, receiver) = oneshot::channel();
        staging.map_async(wgpu::MapMode::Read, ..bytes, |mapped| drop(sender.send(mapped)));
        // A browser polls by itself.
        #[cfg(not(target_family = "wasm"))]
        self.gpu.wait()?;
        if !matches!(receiver.await, Ok(Ok(()))) || self.gpu.has_failed() {
            return Err(self.gpu.failure());
        }
        let mapped = staging.get_mapped_range(..bytes).map_err(|_| self.gpu.failure())?;
        bytemuck::cast_slice_mut(values).copy_from_slice(&mapped);
        drop(mapped);
        staging.unmap();
        Ok(())
    }
}

impl Drop for Job<'_> {
    fn drop(&mut self) {
        self.buffers.get_mut().iter().for_each(Buffer::destroy);
    }
}
