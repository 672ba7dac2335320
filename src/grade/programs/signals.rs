//! Hears of signals. Programs run in process groups of their own, which those do not reach.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::signal;
use signal_hook::flag;

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static TERMINATED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// After SIGTERM no more programs run, and the report is still written.
pub fn watch_for_termination() -> io::Result<()> {
    flag::register(signal::SIGTERM, TERMINATED.clone()).map(drop)
}

/// After Ctrl-C, or when the terminal is closed, no more programs run and there is no report.
pub fn watch_for_interruption() -> io::Result<()> {
    #[cfg(target_os = "linux")]
    if !ignores(signal::SIGHUP) {
        flag::register(signal::SIGHUP, INTERRUPTED.clone())?;
    }
    flag::register(signal::SIGINT, INTERRUPTED.clone()).map(drop)
}

/// `nohup` starts a program with SIGHUP ignored, and a handler would undo that.
#[cfg(target_os = "linux")]
fn ignores(signal: i32) -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    mask.is_some_and(|mask| mask >> (signal - 1) & 1 == 1)
}

pub fn is_interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// Whether either kind of signal has come.
pub fn is_stopped() -> bool {
    is_interrupted() || TERMINATED.load(Ordering::Relaxed)
}
