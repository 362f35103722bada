//! Stands in for the GPU back end in a build without the `gpu` feature.

use super::{Backend, Loss, Output, Rollout, Step, Weights};
use crate::{
    Error, Result,
    math::{dense::Dense, moments::Moments},
};

/// No value of this type exists.
#[derive(Debug, Clone)]
pub enum Gpu {}

impl Gpu {
    /// Always fails.
    pub async fn open() -> Result<Self> {
        Err(Error::Device("this build has no GPU support".into()))
    }

    pub(crate) fn name(&self) -> &str {
        match *self {}
    }

    pub(crate) fn is_software(&self) -> bool {
        match *self {}
    }
}

/// Nor of this one.
pub(crate) enum SharedGpu {}

impl SharedGpu {
    pub(crate) fn new(gpu: Gpu) -> Self {
        match gpu {}
    }

    pub(crate) fn groups_at_once(&self, _: &Weights, _: usize) -> usize {
        match *self {}
    }
}

impl Backend for SharedGpu {
    async fn states(&self, _: Rollout<'_>, _: impl FnMut(Step)) -> Result<()> {
        match *self {}
    }

    async fn moments(&self, _: Rollout<'_>, _: &[isize]) -> Result<Moments> {
        match *self {}
    }

    async fn losses(&self, _: Rollout<'_>, _: &Dense, _: &[f32]) -> Result<Vec<Loss>> {
        match *self {}
    }

    async fn project(
        &self,
        _: Rollout<'_>,
        _: &Dense,
        _: Output,
        _: impl FnMut(Step),
    ) -> Result<()> {
        match *self {}
    }
}
