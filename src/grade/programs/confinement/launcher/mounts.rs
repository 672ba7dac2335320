//! A mount namespace, for what Landlock cannot do: a `/dev/shm` of the program's own, and no change to a file's mode.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use nix::mount::{MsFlags, mount};
use nix::sched::{CloneFlags, unshare};
use rustix::process::{getegid, geteuid};

use crate::grade::programs::confinement::readable::SHARED_MEMORY;
use crate::grade::programs::confinement::request::LaunchRequest;

const NONE: Option<&str> = None;

/// Only this process and its children see what is changed here.
pub fn isolate(request: &LaunchRequest) -> io::Result<()> {
    enter_namespace()?;
    mount(NONE, "/", NONE, MsFlags::MS_REC | MsFlags::MS_PRIVATE, NONE)?;
    let others = mount_points()?;
    for folder in &request.writable {
        mount(Some(folder), folder, NONE, MsFlags::MS_BIND, NONE)?;
    }
    for (point, flags) in others {
        // A mount that cannot be reached from here cannot be reached by the program either.
        let _ = mount(NONE, &point, NONE, MsFlags::MS_REMOUNT | MsFlags::MS_BIND | MsFlags::MS_RDONLY | flags, NONE);
    }
    if request.has_shared_memory && Path::new(SHARED_MEMORY).is_dir() {
        let size = request.megabytes.map(|megabytes| format!("size={megabytes}m"));
        mount(Some("tmpfs"), SHARED_MEMORY, Some("tmpfs"), MsFlags::MS_NOSUID | MsFlags::MS_NODEV, size.as_deref())?;
    }
    // The working folder is still that of the mount which is now read-only.
    request.writable.first().map_or(Ok(()), env::set_current_dir)
}

/// Anyone but root needs a user namespace for it, in which they stay who they are.
fn enter_namespace() -> io::Result<()> {
    if unshare(CloneFlags::CLONE_NEWNS).is_ok() {
        return Ok(());
    }
    let (user, group) = (geteuid().as_raw(), getegid().as_raw());
    unshare(CloneFlags::CLONE_NEWUSER | CloneFlags::CLONE_NEWNS)?;
    fs::write("/proc/self/setgroups", "deny")?;
    fs::write("/proc/self/uid_map", format!("{user} {user} 1"))?;
    fs::write("/proc/self/gid_map", format!("{group} {group} 1"))
}

/// Each mount, with the flags that must be given again when it is changed.
fn mount_points() -> io::Result<Vec<(PathBuf, MsFlags)>> {
    let flag = |option: &str| match option {
        "nosuid" => MsFlags::MS_NOSUID,
        "nodev" => MsFlags::MS_NODEV,
        "noexec" => MsFlags::MS_NOEXEC,
        _ => MsFlags::empty(),
    };
    let point = |line: &str| {
        let mut fields = line.split(' ').skip(4);
        Some((fields.next()?.replace("\\040", " ").into(), fields.next()?.split(',').map(flag).collect()))
    };
    Ok(String::from_utf8_lossy(&fs::read("/proc/self/mountinfo")?).lines().filter_map(point).collect())
}
