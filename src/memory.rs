//! Refuses a job that the memory cannot hold. A failed allocation would end the process unexplained.

use crate::{Error, Result, wording::grouped};

/// Asking the system takes a millisecond, which a job that needs less than this should not wait for.
const NEGLIGIBLE_BYTES: f64 = 100e6;

/// `job` says what needs the bytes, and `advice` how to need fewer.
pub(crate) fn check(bytes: f64, job: &str, advice: &str) -> Result<()> {
    if bytes < NEGLIGIBLE_BYTES {
        return Ok(());
    }
    let Some(spare) = shortfall(bytes) else { return Ok(()) };
    let [needed, spare] = [bytes, spare].map(|bytes| grouped((bytes / 1e6).round() as usize));
    Err(Error::Input(format!(
        "{job} needs about {needed} MB of memory, and about {spare} MB is to spare: {advice}"
    )))
}

/// A browser does not say what it has, so the page's limits on settings must do.
#[cfg(target_family = "wasm")]
fn shortfall(_: f64) -> Option<f64> {
    None
}

/// The bytes to spare, if they are fewer than `bytes`.
#[cfg(not(target_family = "wasm"))]
fn shortfall(bytes: f64) -> Option<f64> {
    // Reserving touches no memory. It fails past a limit on the address space, as from `ulimit -v`.
    let can_reserve = |bytes: &f64| {
        std::hint::black_box(&mut Vec::<u8>::new()).try_reserve_exact(*bytes as usize).is_ok()
    };
    let free = free_bytes().map_or(bytes, |free| bytes.min(free as f64));
    let spare =
        (1..=100).rev().map(|percent| free * (f64::from(percent) / 100.0)).find(can_reserve);
    Some(spare.unwrap_or(0.0)).filter(|&spare| spare < bytes)
}

/// Of the machine, or of the container or the scheduler's job that this process is in.
#[cfg(not(target_family = "wasm"))]
fn free_bytes() -> Option<u64> {
    use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

    let (mut system, own) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
    system.refresh_memory();
    let only_own = ProcessesToUpdate::Some(&[own]);
    system.refresh_processes_specifics(only_own, false, ProcessRefreshKind::nothing());
    let machine = system.available_memory() + system.free_swap();
    // A group's own figure for what is free counts cached files as used, though they give way.
    let group = system.process(own).and_then(|process| process.cgroup_limits());
    let group =
        group.map(|limits| limits.total_memory.saturating_sub(limits.rss) + limits.free_swap);
    Some(machine.min(group.unwrap_or(machine))).filter(|&free| free > 0)
}
