//! The launcher: `scn`, started again, restricts its own process and then becomes the program.
//!
//! It is a process of its own because Rust has no safe way to act between a fork and an exec.

#[cfg(target_os = "linux")]
mod files;
#[cfg(target_os = "linux")]
mod mounts;
#[cfg(target_os = "linux")]
mod process;
#[cfg(target_os = "linux")]
mod system_calls;

use std::fs::File;
use std::process::ExitCode;

use clap::Parser;
#[cfg(target_os = "linux")]
use process::become_program;

use super::request::{LAUNCHER_FLAG, LaunchFailure, LaunchRequest};

/// `None` if this process was not started as the launcher. It does not return if the program starts.
pub fn run_as_launcher() -> Option<ExitCode> {
    std::env::args_os().nth(1).filter(|first| first == LAUNCHER_FLAG)?;
    let request = LaunchRequest::parse_from(std::env::args_os().skip(1));
    // This is opened while it still can be, and closes when the program starts.
    let failure_file = request.failure_file.as_ref().and_then(|path| File::create(path).ok());
    match (become_program(&request), failure_file) {
        (Ok(()), _) => return Some(ExitCode::SUCCESS),
        (Err(failure), Some(file)) => drop(serde_json::to_writer(file, &failure)),
        (Err(LaunchFailure::Unconfined(why)), None) => eprintln!("{why}"),
        (Err(LaunchFailure::Unstarted(code)), None) => eprintln!("{}", std::io::Error::from_raw_os_error(code)),
    }
    Some(ExitCode::FAILURE)
}

#[cfg(not(target_os = "linux"))]
fn become_program(_: &LaunchRequest) -> Result<(), LaunchFailure> {
    Err(LaunchFailure::Unconfined("that needs Linux".into()))
}
