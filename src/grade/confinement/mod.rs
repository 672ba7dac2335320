//! Holds a program to its own copy. docs/confinement.md says what that stops, and what it does not.

#[cfg(target_os = "linux")]
mod linux;
mod readable;

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;

#[cfg(target_os = "linux")]
use linux as kernel;

use super::mishap::Mishap;
use super::workspace::Workspace;
use crate::source::Diagnostic;

/// A compiler needs more than most programs do.
const LEAST_FOR_BUILD: u64 = 2048;

/// What a program is held to.
pub struct Walls {
    /// Files and folders that it must not read, even if they are among the system's or in the submission.
    pub secrets: Vec<PathBuf>,
    /// The same, but a submission keeps these: its source may well lie beside a file that a scenario reads.
    pub secret_folders: Vec<PathBuf>,
    /// Folders that it may read beside the usual ones.
    pub readable: Vec<PathBuf>,
    pub megabytes: u64,
    /// Whom it runs as, if the kernel cannot confine it.
    pub fallback_user: Option<u32>,
}

pub struct Confinement {
    walls: Walls,
    /// If the fallback is in use.
    user: Option<u32>,
}

/// What one start of a program may reach.
pub(super) struct Enclosure<'a> {
    confinement: &'a Confinement,
    folder: &'a Path,
    /// Its folder for temporary files.
    scratch: Workspace,
    readable: Vec<PathBuf>,
    megabytes: u64,
}

impl Confinement {
    /// Fails if this machine cannot do it.
    pub fn new(mut walls: Walls) -> Result<Self, Diagnostic> {
        walls.secret_folders.push(std::env::temp_dir());
        for paths in [&mut walls.secrets, &mut walls.secret_folders] {
            *paths = paths.iter().filter_map(|path| path.canonicalize().ok()).collect();
        }
        let refusal = |why: String| Diagnostic::error(format!("programs cannot be confined here: {why}"));
        let user = match (kernel::prepare(), walls.fallback_user) {
            (Ok(()), _) => None,
            (Err(_), Some(user)) if kernel::can_change_user() => Some(user),
            (Err(why), Some(_)) => return Err(refusal(why).note("`--fallback-user` needs `scn` to run as root")),
            (Err(why), None) => {
                return Err(refusal(why).help("grade in a container or a virtual machine instead, without `confine`"));
            }
        };
        Ok(Self { walls, user })
    }

    /// Canonical.
    pub(super) fn secrets(&self) -> &[PathBuf] {
        &self.walls.secrets
    }

    /// For the command `words`, in the copy `folder`.
    pub(super) fn enclosure<'a>(
        &'a self,
        folder: &'a Path,
        words: &[OsString],
        is_build: bool,
    ) -> Result<Enclosure<'a>, Mishap> {
        let megabytes = self.walls.megabytes.max(if is_build { LEAST_FOR_BUILD } else { 0 });
        Ok(Enclosure {
            confinement: self,
            folder,
            scratch: Workspace::empty()?,
            readable: readable::for_command(words, &self.walls),
            megabytes,
        })
    }
}

impl Enclosure<'_> {
    /// The shell sets the limit between its own start and the program's, for which Rust has no safe call.
    pub fn command(&self, program: &OsStr) -> Command {
        let mut command = Command::new("/bin/sh");
        command.arg("-c").arg(format!("ulimit -d {} && exec \"$@\"", self.megabytes * 1024)).arg("scn").arg(program);
        // Java sizes its heap by the machine's memory, and fails at once if that much is not to be had.
        let scratch = self.scratch.root();
        let java = format!(
            "-XX:MaxRAM={}m -XX:MaxRAMPercentage=60 -XX:+UseSerialGC -XX:-UsePerfData \"-Djava.io.tmpdir={}\"",
            self.megabytes,
            scratch.display()
        );
        command.env("TMPDIR", scratch).env("JAVA_TOOL_OPTIONS", java);
        if let Some(user) = self.confinement.user {
            kernel::run_as(&mut command, user);
        }
        command
    }

    /// What `spawn` gives. Whatever it starts is confined.
    pub fn within<T: Send>(&self, spawn: impl FnOnce() -> T + Send) -> Result<T, Mishap> {
        let writable = [self.folder, self.scratch.root()];
        let spawned = match self.confinement.user {
            Some(user) => kernel::hand_over(writable, user).map(|()| spawn()),
            None => kernel::restricted(&self.readable, writable, spawn),
        };
        spawned.map_err(|why| Mishap::of_setup(format!("a program could not be confined: {why}")))
    }
}

#[cfg(not(target_os = "linux"))]
mod kernel {
    use super::{Command, Path, PathBuf};

    pub fn prepare() -> Result<(), String> {
        Err("that needs Linux".into())
    }

    pub fn can_change_user() -> bool {
        false
    }

    pub fn run_as(_: &mut Command, _: u32) {}

    pub fn hand_over(_: [&Path; 2], _: u32) -> Result<(), String> {
        prepare()
    }

    pub fn restricted<T>(_: &[PathBuf], _: [&Path; 2], spawn: impl FnOnce() -> T) -> Result<T, String> {
        prepare().map(|()| spawn())
    }
}
