//! Landlock, and the change of user that can stand in for it.

use std::error::Error;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use landlock::{
    ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreated,
    RulesetCreatedAttr, RulesetError, Scope, path_beneath_rules,
};
use rustix::process::{DumpableBehavior, geteuid, set_dumpable_behavior};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities};
use walkdir::WalkDir;

/// The first that covers TCP, in Linux 6.7.
const NEEDED: ABI = ABI::V4;
/// From Linux 6.12, signals and abstract sockets stay inside too.
const WANTED: ABI = ABI::V6;
const DEVICES: [&str; 5] = ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"];

fn ruleset() -> Result<RulesetCreated, RulesetError> {
    Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_all(NEEDED))?
        .handle_access(AccessNet::from_all(NEEDED))?
        .set_compatibility(CompatLevel::BestEffort)
        .scope(Scope::from_all(WANTED))?
        .create()
}

/// Says why not, if programs cannot be confined.
pub fn prepare() -> Result<(), String> {
    ruleset().map_err(|_| "that needs Linux 6.7 or later with Landlock switched on, and a container that allows it")?;
    // The thread that starts a program shares its restrictions, and so would be open to being read by it.
    set_dumpable_behavior(DumpableBehavior::NotDumpable).map_err(|error| error.to_string())
}

/// Calls `spawn` on a thread that can reach no more than is listed. A process inherits that from its thread.
pub fn restricted<T: Send>(
    readable: &[PathBuf],
    writable: [&Path; 2],
    spawn: impl FnOnce() -> T + Send,
) -> Result<T, String> {
    let restrict = || -> Result<(), Box<dyn Error>> {
        let own = AccessFs::from_all(NEEDED) & !(AccessFs::MakeChar | AccessFs::MakeBlock);
        ruleset()?
            .add_rules(path_beneath_rules(readable, AccessFs::from_read(NEEDED)))?
            .add_rules(path_beneath_rules(DEVICES, AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::Truncate))?
            .add_rules(path_beneath_rules(writable, own))?
            .restrict_self()?;
        // Root could otherwise raise its limit on memory again.
        let none = CapabilitySet::empty();
        Ok(set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none })?)
    };
    std::thread::scope(|scope| {
        let work = || restrict().map(|()| spawn()).map_err(|error| error.to_string());
        let thread = std::thread::Builder::new().spawn_scoped(scope, work).map_err(|error| error.to_string())?;
        thread.join().map_err(|_| "its thread failed")?
    })
}

pub fn can_change_user() -> bool {
    geteuid().is_root()
}

pub fn run_as(command: &mut Command, user: u32) {
    command.uid(user).gid(user);
}

/// Makes `user` the owner of `folders` and all that is in them. Links are not followed.
pub fn hand_over(folders: [&Path; 2], user: u32) -> Result<(), String> {
    let mut entries = folders.into_iter().flat_map(WalkDir::new).flatten();
    entries
        .try_for_each(|entry| std::os::unix::fs::lchown(entry.path(), Some(user), Some(user)))
        .map_err(|error| error.to_string())
}
