//! Stands in for the Vulkan loader, and passes every call on to the real one until the "driver is
//! reset". From then on, each call that can report a lost device does.
//!
//! `REAL_LOADER` is the real one's path. The reset comes at the first call of a function whose name
//! begins with `RESET_AT`.

use std::{
    env,
    ffi::{CStr, CString, c_char, c_int, c_void},
    mem::transmute,
    sync::{
        OnceLock,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
};

const DEVICE_LOST: i32 = -4;
const RTLD_NOW: c_int = 2;

type Pointer = *const c_void;
type Lookup = unsafe extern "C" fn(Pointer, *const c_char) -> Pointer;
/// None of the wrapped functions takes more than five integers or pointers, all in registers.
type Call = unsafe extern "C" fn(usize, usize, usize, usize, usize) -> i32;

unsafe extern "C" {
    fn dlopen(path: *const c_char, flags: c_int) -> Pointer;
    fn dlsym(library: Pointer, name: *const c_char) -> Pointer;
}

static IS_RESET: AtomicBool = AtomicBool::new(false);

/// # Safety
/// As for the Vulkan function of this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkGetInstanceProcAddr(instance: Pointer, name: *const c_char) -> Pointer {
    // SAFETY: the caller passes what Vulkan asks for.
    unsafe {
        if CStr::from_ptr(name) == c"vkGetDeviceProcAddr" {
            return device_lookup as Pointer;
        }
        real(c"vkGetInstanceProcAddr")(instance, name)
    }
}

unsafe extern "C" fn device_lookup(device: Pointer, name: *const c_char) -> Pointer {
    // SAFETY: the caller passes what Vulkan asks for.
    let (found, name) =
        unsafe { (real(c"vkGetDeviceProcAddr")(device, name), CStr::from_ptr(name)) };
    macro_rules! wrap {
        ($($name:literal),*) => {$(
            if name.to_bytes() == $name.as_bytes() && !found.is_null() {
                static REAL: OnceLock<Call> = OnceLock::new();
                unsafe extern "C" fn wrapper(a: usize, b: usize, c: usize, d: usize, e: usize) -> i32 {
                    let is_due = $name.starts_with(&env::var("RESET_AT").unwrap());
                    if IS_RESET.fetch_or(is_due, SeqCst) || is_due {
                        return DEVICE_LOST;
                    }
                    // SAFETY: the arguments are passed on as they came.
                    unsafe { REAL.get().unwrap()(a, b, c, d, e) }
                }
                // SAFETY: see `Call`.
                REAL.get_or_init(|| unsafe { transmute::<Pointer, Call>(found) });
                return wrapper as Pointer;
            }
        )*};
    }
    wrap!(
        "vkQueueSubmit",
        "vkWaitForFences",
        "vkWaitSemaphores",
        "vkGetFenceStatus",
        "vkGetSemaphoreCounterValue"
    );
    found
}

fn real(name: &CStr) -> Lookup {
    let path = CString::new(env::var("REAL_LOADER").unwrap()).unwrap();
    // SAFETY: the loader exports both lookups, with this signature.
    unsafe { transmute::<Pointer, Lookup>(dlsym(dlopen(path.as_ptr(), RTLD_NOW), name.as_ptr())) }
}
