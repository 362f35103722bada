//! The host of a module that lacks the GPU's code.

use futures::{FutureExt, future::LocalBoxFuture};
use js_sys::Promise;
use phiscope::{
    Control, Error, Result,
    experiment::{Answer, Gpu, Host, Task},
};
use phiscope_wasm_common::{JsHost, caught};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

#[wasm_bindgen(typescript_custom_section)]
const WANTS_GPU: &str = "
export interface Host {
  /** Gives the reason that there is no GPU, or cancels the run so that another module can take it. */
  wantsGpu?(): Promise<string>;
}";

#[wasm_bindgen]
extern "C" {
    type Asked;
    #[wasm_bindgen(method, js_name = wantsGpu)]
    fn wants_gpu(this: &Asked) -> Promise;
}

pub struct WithoutGpu(pub JsHost);

impl Host for WithoutGpu {
    fn threads(&self) -> usize {
        self.0.threads()
    }

    fn spawn<'a>(
        &'a self,
        task: Task,
        control: &'a dyn Control,
    ) -> LocalBoxFuture<'a, Result<Answer>> {
        Host::spawn(&self.0, task, control)
    }

    fn gpu(&self) -> LocalBoxFuture<'_, Result<Gpu>> {
        let answer = JsFuture::from(self.0.unchecked_ref::<Asked>().wants_gpu());
        let refusal = |reason: JsValue| Error::Device(reason.as_string().unwrap_or_default());
        answer.map(move |answer| Err(answer.map_or_else(caught, refusal))).boxed_local()
    }
}
