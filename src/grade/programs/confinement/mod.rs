//! Holds a program to its own copy. docs/reference/confinement.md says what that stops, and what it does not.
//!
//! A [`Confinement`] is made once, and finds out what this system can do. Each submission gets a [`Sandbox`] from it.
//! The sandbox's commands start the `launcher`, which restricts itself and then becomes the program.

mod environment;
mod go_cache;
mod launcher;
mod readable;
mod request;
mod sandbox;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use go_cache::GoCache;
pub use launcher::run_as_launcher;
use readable::Readable;
pub use readable::{is_for_tools, paths_named};
use request::{LaunchRequest, Method};
pub use sandbox::Sandbox;

use super::failure::ProgramFailure;
use crate::base::source::Diagnostic;

/// The restrictions that the instructor's flags and files ask for.
pub struct Restrictions {
    /// Files and folders that a program must not read, even if they are among the system's or in the submission.
    pub secrets: Vec<PathBuf>,
    /// The secrets that stay closed even if the command names them: the scenarios, the settings, the solution and the
    /// report.
    pub never_open: Vec<PathBuf>,
    /// The same, but a submission keeps these: its source may well lie beside a file that a scenario reads.
    pub secret_folders: Vec<PathBuf>,
    /// Folders that it may read beside the usual ones.
    pub readable: Vec<PathBuf>,
    pub megabytes: u64,
    /// Whom it runs as, if the kernel cannot confine it.
    pub fallback_user: Option<u32>,
}

/// The means to confine programs on this machine, shared by a whole class.
pub struct Confinement {
    method: Method,
    readable: Readable,
    megabytes: u64,
    go_cache: GoCache,
}

impl Confinement {
    /// Fails if this machine cannot do it.
    pub fn new(restrictions: Restrictions) -> Result<Self, Diagnostic> {
        let Restrictions { secrets, never_open, secret_folders, readable, megabytes, fallback_user } = restrictions;
        Ok(Self {
            method: best_method(fallback_user)?,
            readable: Readable::new(&secrets, &never_open, &secret_folders, &readable),
            megabytes,
            go_cache: GoCache::default(),
        })
    }

    /// About folders that are asked to be readable, but stay closed.
    pub fn warnings(&self) -> impl Iterator<Item = Diagnostic> {
        self.readable.refused.iter().map(|path| {
            let message = format!("programs cannot read `{}`, as it holds the course's own files", path.display());
            Diagnostic::error(message).help("keep what programs need in a folder of its own").warning()
        })
    }

    /// `words` are those of a submission's build and command.
    pub fn sandbox(&self, submission: &Path, words: &[OsString]) -> Result<Sandbox<'_>, ProgramFailure> {
        let empty = || Sandbox::new(self.method, &self.readable, self.megabytes);
        let sandbox = empty()?;
        self.go_cache.copy_into(&sandbox, words, submission, empty)?;
        Ok(sandbox)
    }
}

/// The strictest method that works here. Each is tried, as a container may refuse what its kernel has.
fn best_method(fallback_user: Option<u32>) -> Result<Method, Diagnostic> {
    let landlock = |has_own_mounts| Method { has_own_mounts, user: None };
    let why = match try_out(landlock(true)).or_else(|_| try_out(landlock(false))) {
        Ok(method) => return Ok(method),
        Err(why) => why,
    };
    let refusal = Diagnostic::error(format!("programs cannot be confined here: {why}"));
    let refusal = match fallback_user.map(|user| try_out(Method { has_own_mounts: false, user: Some(user) })) {
        Some(Ok(method)) => return Ok(method),
        Some(Err(why)) => refusal.note(why),
        None => refusal,
    };
    Err(refusal.help("`--no-confine` runs them with all your rights; do that in a container or a virtual machine"))
}

/// Starts the launcher with no program. The error is why it failed.
fn try_out(method: Method) -> Result<Method, String> {
    if !cfg!(target_os = "linux") {
        return Err("that needs Linux".into());
    }
    let mut command = LaunchRequest { method, ..LaunchRequest::default() }.command();
    let ended = command.stdin(Stdio::null()).output().map_err(|error| error.to_string())?;
    if ended.status.success() { Ok(method) } else { Err(String::from_utf8_lossy(&ended.stderr).trim().into()) }
}
