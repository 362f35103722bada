//! The page's host: workers that share no memory, so tasks and their answers travel as bytes.

use futures::{FutureExt, future::LocalBoxFuture};
use js_sys::{Promise, Uint8Array};
use phiscope::{
    Control, Result,
    experiment::{Answer, Gpu, Host, LazyGpu, Task},
    nn::Point,
};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use crate::{
    control::JsControl,
    values::{caught, from_bytes, to_bytes, to_js},
};

#[wasm_bindgen(typescript_custom_section)]
const HOST: &str = "
export interface Host extends Control {
  /** Other workers, each of which passes a task to `runTask`. Without any, this one does them. */
  readonly pool?: { readonly size: number; spawn(task: Uint8Array): Promise<Uint8Array> };
  /** Each new point of a learning curve. A step no later than the last starts it again. */
  validated(point: Point): void;
}";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "Host", extends = JsControl)]
    #[derive(Clone)]
    pub type JsHost;
    #[wasm_bindgen(method, getter)]
    fn pool(this: &JsHost) -> Option<Pool>;
    #[wasm_bindgen(method, js_name = validated)]
    fn tell_point(this: &JsHost, point: JsValue);

    type Pool;
    #[wasm_bindgen(method, getter)]
    fn size(this: &Pool) -> usize;
    #[wasm_bindgen(method)]
    fn spawn(this: &Pool, task: Vec<u8>) -> Promise;
}

thread_local! {
    static GPU: LazyGpu = LazyGpu::default();
}

impl Host for JsHost {
    fn threads(&self) -> usize {
        self.pool().map_or(1, |pool| pool.size())
    }

    fn spawn<'a>(
        &'a self,
        task: Task,
        control: &'a dyn Control,
    ) -> LocalBoxFuture<'a, Result<Answer>> {
        let Some(pool) = self.pool() else {
            return async move { task.run(control).await }.boxed_local();
        };
        let answer = JsFuture::from(pool.spawn(to_bytes(&task)));
        let read = |bytes| from_bytes(&Uint8Array::unchecked_from_js(bytes).to_vec());
        answer.map(move |bytes| bytes.map(read).map_err(caught)).boxed_local()
    }

    fn gpu(&self) -> LocalBoxFuture<'_, Result<Gpu>> {
        GPU.with(LazyGpu::get)
    }

    fn validated(&self, point: Point) {
        self.tell_point(to_js(&point));
    }
}

/// The host of an experiment that makes no tasks. It keeps the reservoir's code out of a module.
pub struct NoHost;

impl Host for NoHost {
    fn threads(&self) -> usize {
        1
    }

    fn spawn<'a>(&'a self, _: Task, _: &'a dyn Control) -> LocalBoxFuture<'a, Result<Answer>> {
        unreachable!("only a reservoir makes tasks")
    }

    fn gpu(&self) -> LocalBoxFuture<'_, Result<Gpu>> {
        unreachable!("only a reservoir asks for a GPU")
    }
}
