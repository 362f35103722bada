//! Lets instruments that ask at the same time share one rollout.
//!
//! A GPU takes about as long over a step of 16 segments as over one of 1,000. So each pass joins a
//! list, and whoever began the list runs all that is on it. A segment's states do not depend on what
//! runs beside it.

use std::{cell::RefCell, task::Poll};

use futures::{
    StreamExt,
    channel::mpsc,
    future::{join, poll_fn},
    lock::Mutex,
};

use super::{
    Gpu,
    pass::{Message, Outbox, Pass, Reading},
};
use crate::{
    Error, Result,
    reservoir::{Rollout, Weights},
};

/// The GPU as a back end, for one reservoir and one warm-up.
pub(crate) struct SharedGpu {
    gpu: Gpu,
    waiting: RefCell<Vec<Pass>>,
    /// Held by whoever is running a list.
    turn: Mutex<()>,
}

impl SharedGpu {
    pub(crate) fn new(gpu: Gpu) -> Self {
        Self { gpu, waiting: RefCell::default(), turn: Mutex::new(()) }
    }

    /// How many groups a pass may have, if each segment takes so many steps with its warm-up.
    pub(crate) fn groups_at_once(&self, weights: &Weights, steps: usize) -> usize {
        (self.gpu.capacity(weights, steps) / 2).max(1)
    }

    /// Runs a pass, and hands `receive` its results in order.
    pub(super) async fn run(
        &self,
        rollout: Rollout<'_>,
        reading: Reading,
        receive: &mut dyn FnMut(&[u32]),
    ) -> Result<()> {
        let (sender, mut inbox) = mpsc::channel(0);
        let pass = Pass { segments: rollout.segments.clone(), reading, outbox: Outbox(sender) };
        let is_first = self.waiting.borrow().is_empty();
        self.waiting.borrow_mut().push(pass);
        let lead = async {
            if is_first {
                self.lead(rollout).await;
            }
        };
        let listen = async {
            loop {
                match inbox.next().await {
                    Some(Message::Progress(share)) => rollout.control.progress("", share),
                    Some(Message::Results(words)) => receive(&words),
                    Some(Message::End(result)) => return result,
                    // The leader was dropped, as happens only to a run that is ending.
                    None => return Err(Error::Cancelled),
                }
            }
        };
        join(lead, listen).await.1
    }

    /// Runs the list, in as few rollouts as it fits in.
    async fn lead(&self, Rollout { weights, control, .. }: Rollout<'_>) {
        let _turn = self.turn.lock().await;
        let_others_run().await;
        let mut passes = self.waiting.take();
        let steps = passes.iter().map(|pass| pass.segments.steps().len()).max();
        let capacity = self.gpu.capacity(weights, steps.expect("the leader's own is there"));
        while !passes.is_empty() {
            let mut groups = 0;
            let fit = passes.iter().take_while(|pass| {
                groups += pass.segments.groups();
                groups <= capacity
            });
            let later = passes.split_off(fit.count().max(1));
            let result = (self.gpu.roll_out)(&self.gpu, weights, &mut passes, control).await;
            for pass in &mut passes {
                pass.outbox.send(Message::End(result.clone())).await;
            }
            passes = later;
        }
    }
}

/// Whatever is awaited together with the caller is polled once before this ends.
async fn let_others_run() {
    let mut has_waited = false;
    poll_fn(|context| {
        if std::mem::replace(&mut has_waited, true) {
            return Poll::Ready(());
        }
        context.waker().wake_by_ref();
        Poll::Pending
    })
    .await;
}
