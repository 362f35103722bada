//! The page's host: workers that share no memory, so tasks and their sums travel as bytes.

use std::{cell::Cell, time::Duration};

use futures::{FutureExt, future::LocalBoxFuture};
use js_sys::{Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_time::Instant;

use crate::{
    Result,
    experiment::{
        Host, LazyGpu,
        reservoir::{Sums, Task},
    },
    nn::Point,
    reservoir::{cpu::Cpu, gpu::Gpu, never_pause},
};

/// How long a worker computes before it looks at its messages.
const TIME_SLICE: Duration = Duration::from_millis(5);

#[wasm_bindgen(typescript_custom_section)]
const HOST: &str = "
export interface Pausable {
  /** Lets messages in, and rejects if the work is no longer wanted. */
  pause(): Promise<void>;
}
export interface Host extends Pausable {
  readonly threads: number;
  /** Passes the bytes to `runTask` in another worker. */
  spawn(task: Uint8Array): Promise<Uint8Array>;
  progress(stage: string, share: number): void;
  /** Each new point of a learning curve. A step no later than the last starts it again. */
  validated(point: Point): void;
}";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "Pausable")]
    pub type Pausable;
    #[wasm_bindgen(method)]
    fn pause(this: &Pausable) -> Promise;

    #[wasm_bindgen(typescript_type = "Host", extends = Pausable)]
    pub type JsHost;
    #[wasm_bindgen(method, getter)]
    fn threads(this: &JsHost) -> usize;
    #[wasm_bindgen(method)]
    fn spawn(this: &JsHost, task: Vec<u8>) -> Promise;
    #[wasm_bindgen(method)]
    fn progress(this: &JsHost, stage: &str, share: f64);
    #[wasm_bindgen(method)]
    fn validated(this: &JsHost, point: JsValue);
}

thread_local! {
    static GPU: LazyGpu = LazyGpu::default();
    static LAST_PAUSE: Cell<Instant> = Instant::now().into();
}

impl Pausable {
    /// A real pause costs a trip through the event loop, so most calls make none.
    fn pause_if_due(&self) -> LocalBoxFuture<'static, Result<()>> {
        if LAST_PAUSE.get().elapsed() < TIME_SLICE {
            return never_pause();
        }
        let paused = JsFuture::from(self.pause());
        async {
            paused.await?;
            LAST_PAUSE.set(Instant::now());
            Ok(())
        }
        .boxed_local()
    }
}

impl Host for JsHost {
    fn threads(&self) -> usize {
        self.threads()
    }

    fn spawn(&self, task: Task) -> LocalBoxFuture<'_, Result<Sums>> {
        let answer =
            JsFuture::from(self.spawn(postcard::to_allocvec(&task).expect("it is plain data")));
        async {
            let bytes = Uint8Array::unchecked_from_js(answer.await?).to_vec();
            Ok(postcard::from_bytes(&bytes).expect("every worker runs the same build"))
        }
        .boxed_local()
    }

    fn gpu(&self) -> LocalBoxFuture<'_, Result<Gpu>> {
        GPU.with(LazyGpu::get)
    }

    fn pause(&self) -> LocalBoxFuture<'static, Result<()>> {
        self.pause_if_due()
    }

    fn progress(&self, stage: &str, share: f64) {
        self.progress(stage, share);
    }

    fn validated(&self, point: Point) {
        self.validated(super::to_js(&point));
    }
}

/// The other end of `Host.spawn`.
#[wasm_bindgen(js_name = runTask)]
pub async fn run_task(bytes: Vec<u8>, host: Pausable) -> Result<Vec<u8>> {
    let task: Task = postcard::from_bytes(&bytes).expect("every worker runs the same build");
    let sums = task.run(&Cpu, &|| host.pause_if_due()).await?;
    Ok(postcard::to_allocvec(&sums).expect("it is plain data"))
}
