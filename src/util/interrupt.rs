//! Ctrl-C and its like, for commands that have results to save or processes to end first.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Once};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::flag;

/// What a shell reports for a process that Ctrl-C has ended.
pub const EXIT_CODE: u8 = 130;

static IS_REQUESTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// The error of a command that a signal has asked to stop.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("interrupted")]
pub struct Interrupted;

/// From now on SIGINT, SIGTERM and SIGHUP only make [`check`] fail. A second signal exits at once.
pub fn catch() {
    static REGISTER: Once = Once::new();
    REGISTER.call_once(|| {
        let hang_up = (!is_hang_up_ignored()).then_some(SIGHUP);
        for signal in [SIGINT, SIGTERM].into_iter().chain(hang_up) {
            flag::register_conditional_shutdown(signal, EXIT_CODE.into(), IS_REQUESTED.clone())
                .and_then(|_| flag::register(signal, IS_REQUESTED.clone()))
                .expect("these signals can be caught");
        }
    });
}

/// Stops the command as a signal would.
pub fn request() {
    IS_REQUESTED.store(true, Ordering::Relaxed);
}

/// Fails once a signal has been caught.
pub fn check() -> Result<(), Interrupted> {
    if IS_REQUESTED.load(Ordering::Relaxed) { Err(Interrupted) } else { Ok(()) }
}

/// Whether we run under `nohup`, which a handler would undo. Without `/proc` we assume so.
fn is_hang_up_ignored() -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    mask.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok())
        .is_none_or(|mask| mask & (1 << (SIGHUP - 1)) != 0)
}
