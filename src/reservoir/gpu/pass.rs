//! One instrument's request for a rollout, and the messages that answer it.

use futures::{SinkExt, channel::mpsc};

use crate::{Result, math::dense::Dense, reservoir::Segments};

/// Some segments, and what is wanted of their states.
pub(super) struct Pass {
    pub segments: Segments,
    pub reading: Reading,
    pub outbox: Outbox,
}

/// Each is one of [`Backend`](crate::reservoir::Backend)'s services.
pub(super) enum Reading {
    States,
    Moments { offsets: Vec<isize> },
    Values(Dense),
    Winners(Dense),
    Losses { readout: Dense, sharpnesses: Vec<f32> },
}

pub(super) enum Message {
    /// The share of the pass's steps that has been queued.
    Progress(f64),
    /// The next of its results, as the device laid them out: whole steps, or whole sums.
    Results(Vec<u32>),
    End(Result<()>),
}

/// Sending waits for the instrument to keep up, so results never pile up in memory.
pub(super) struct Outbox(pub mpsc::Sender<Message>);

impl Outbox {
    pub(super) async fn send(&mut self, message: Message) {
        // An instrument that has stopped listening is no reason to stop the others.
        _ = self.0.send(message).await;
    }

    pub(super) async fn deliver(&mut self, results: Vec<u32>) {
        self.send(Message::Results(results)).await;
    }
}
