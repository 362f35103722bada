//! How a long computation reports its progress, and how it is stopped.

use std::{future::ready, ops::Range};

use futures::{FutureExt, future::LocalBoxFuture};

use crate::Result;

/// Whoever waits for a computation. Its methods are called only on the thread that started the work.
///
/// ```
/// use phiscope::experiment::{self, proxies::Proxies};
/// use phiscope::{Control, Error, Result};
///
/// struct Impatient;
///
/// impl Control for Impatient {
///     fn check(&self) -> Result<()> {
///         Err(Error::Cancelled)
///     }
/// }
///
/// let stopped = experiment::run::<Proxies>(&Default::default(), &(), &Impatient);
/// assert_eq!(stopped.err(), Some(Error::Cancelled));
/// ```
pub trait Control {
    /// Asked many times a second. An error stops the work, and becomes its result.
    fn check(&self) -> Result<()> {
        Ok(())
    }

    /// What long loops await in place of [`check`](Self::check). A browser's worker has one thread,
    /// so it must wait here for the message that would stop it.
    fn pause(&self) -> LocalBoxFuture<'_, Result<()>> {
        ready(self.check()).boxed_local()
    }

    /// Says what share of a stage is done, from 0 to 1.
    fn progress(&self, _stage: &str, _share: f64) {}

    /// Says something that is worth a line of a log, such as a validation's figure.
    fn tell(&self, _line: &str) {}
}

/// Hears nothing, and never stops the work.
#[derive(Debug, Clone, Copy)]
pub struct Unattended;

impl Control for Unattended {}

/// Some work, seen as a part of one longer stage.
pub(crate) struct Part<'a> {
    pub whole: &'a dyn Control,
    pub stage: &'a str,
    /// The shares of that stage at which this part begins and ends.
    pub shares: Range<f64>,
}

impl Control for Part<'_> {
    fn check(&self) -> Result<()> {
        self.whole.check()
    }

    fn pause(&self) -> LocalBoxFuture<'_, Result<()>> {
        self.whole.pause()
    }

    fn progress(&self, _: &str, share: f64) {
        let Range { start, end } = self.shares;
        self.whole.progress(self.stage, start + share * (end - start));
    }
}

/// The result of work whose control never makes it wait.
pub(crate) fn at_once<T>(work: impl Future<Output = T>) -> T {
    work.now_or_never().expect("only a pause can wait, and this control's do not")
}
