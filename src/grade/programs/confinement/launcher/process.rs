//! The launcher's steps, in order. Each of them holds for the program, and for all that it starts.

use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::{fchown, lchown};
use std::os::unix::process::CommandExt;
use std::process::Command;

use rustix::process::{Resource, Rlimit, geteuid, getrlimit, setrlimit};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities, set_no_new_privs};
use walkdir::WalkDir;

use super::{files, mounts, system_calls};
use crate::grade::programs::confinement::request::{LaunchFailure, LaunchRequest};
use crate::grade::programs::process::LARGEST_FILE;

/// Returns only on a failure, or if the request has no program.
pub fn become_program(request: &LaunchRequest) -> Result<(), LaunchFailure> {
    let refusal = |why: &str| LaunchFailure::Unconfined(why.into());
    if request.method.has_own_mounts {
        mounts::isolate(request)?;
    }
    if let Some(user) = request.method.user {
        if !geteuid().is_root() {
            return Err(refusal("`--fallback-user` needs `scn` to run as root"));
        }
        hand_over(request, user)?;
        set_no_new_privs(true).map_err(io::Error::from)?;
        // This is the last resort, so it goes on where the kernel has no filters either.
        let _ = system_calls::filter(false);
    } else {
        files::restrict(request)
            .map_err(|_| refusal("that needs Linux 5.13 or later with Landlock on, and a container that allows it"))?;
        system_calls::filter(!files::covers_truncation())
            .map_err(|error| refusal(&format!("system calls cannot be filtered: {error}")))?;
        // Root could otherwise raise its limits again.
        let none = CapabilitySet::empty();
        set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none })
            .map_err(io::Error::from)?;
    }
    let Some((program, arguments)) = request.words.split_first() else { return Ok(()) };
    let mut command = Command::new(program);
    command.args(arguments);
    if let Some(user) = request.method.user {
        command.uid(user).gid(user);
    }
    limit(Resource::Fsize, LARGEST_FILE)?;
    limit(Resource::Core, 0)?;
    limit(Resource::Data, request.megabytes.map_or(u64::MAX, |megabytes| megabytes << 20))?;
    let error = command.exec();
    Err(error.raw_os_error().map_or_else(|| error.into(), LaunchFailure::Unstarted))
}

/// A limit that is lower already stays.
fn limit(resource: Resource, bytes: u64) -> io::Result<()> {
    let most = Some(bytes.min(getrlimit(resource).maximum.unwrap_or(u64::MAX)));
    Ok(setrlimit(resource, Rlimit { current: most, maximum: most })?)
}

/// Makes `user` the owner of the program's folders, and of its pipes, which it may open again as `/dev/stdin`.
fn hand_over(request: &LaunchRequest, user: u32) -> io::Result<()> {
    for entry in request.writable.iter().flat_map(WalkDir::new).flatten() {
        lchown(entry.path(), Some(user), Some(user))?;
    }
    if !request.words.is_empty() {
        let (input, output, errors) = (io::stdin(), io::stdout(), io::stderr());
        // A kernel that has no owners for pipes does not need them.
        for pipe in [input.as_fd(), output.as_fd(), errors.as_fd()] {
            let _ = fchown(pipe, Some(user), Some(user));
        }
    }
    Ok(())
}
