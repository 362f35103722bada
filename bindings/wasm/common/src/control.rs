//! Progress and cancellation in a worker, which hears nothing while it computes.

use std::{
    cell::{Cell, RefCell},
    future::ready,
    time::Duration,
};

use futures::{FutureExt, TryFutureExt, future::LocalBoxFuture};
use js_sys::Promise;
use phiscope::{Control, Result};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_time::Instant;

use crate::values::caught;

/// How long a worker computes before it looks at its messages.
const TIME_SLICE: Duration = Duration::from_millis(5);
/// A smaller step of progress is not worth a message.
const PROGRESS_STEP: f64 = 0.005;

#[wasm_bindgen(typescript_custom_section)]
const CONTROL: &str = "
export interface Control {
  /** Lets messages in, and rejects if the work is no longer wanted. */
  pause(): Promise<void>;
  /** Says what share of a stage is done. It must not throw. */
  progress(stage: string, share: number): void;
}";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "Control")]
    #[derive(Clone)]
    pub type JsControl;
    #[wasm_bindgen(method)]
    fn pause(this: &JsControl) -> Promise;
    #[wasm_bindgen(method)]
    fn progress(this: &JsControl, stage: &str, share: f64);
}

thread_local! {
    static LAST_PAUSE: Cell<Instant> = Instant::now().into();
}

/// A JavaScript control, which is called only as often as is of use. A real pause costs a trip
/// through the event loop.
pub struct Paced<'a> {
    control: &'a JsControl,
    /// The last stage and share that it was told.
    told: RefCell<(String, f64)>,
}

impl<'a> Paced<'a> {
    pub fn new(control: &'a JsControl) -> Self {
        Self { control, told: RefCell::default() }
    }
}

impl Control for Paced<'_> {
    fn pause(&self) -> LocalBoxFuture<'_, Result<()>> {
        if LAST_PAUSE.get().elapsed() < TIME_SLICE {
            return ready(Ok(())).boxed_local();
        }
        let paused = JsFuture::from(self.control.pause());
        paused.map_ok(|_| LAST_PAUSE.set(Instant::now())).map_err(caught).boxed_local()
    }

    fn progress(&self, stage: &str, share: f64) {
        let mut told = self.told.borrow_mut();
        if told.0 != stage || (share - told.1).abs() >= PROGRESS_STEP || share == 1.0 {
            *told = (stage.into(), share);
            self.control.progress(stage, share);
        }
    }
}
