//! What the launcher is told on its command line, and what it answers if it fails.

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::process::Command;

use clap::{Args, Parser};
use serde::{Deserialize, Serialize};

/// The first argument, by which `scn` knows that it is to be the launcher.
pub const LAUNCHER_FLAG: &str = "--launch-confined";

/// The means by which programs are confined on this system.
#[derive(Args, Clone, Copy, Default)]
pub struct Method {
    /// Whether a program gets a mount namespace, in which all but its own folders is read-only.
    #[arg(long)]
    pub has_own_mounts: bool,
    /// Whom it runs as, in the place of Landlock.
    #[arg(long)]
    pub user: Option<u32>,
}

/// The launcher's command line: the program to become, and what it may use.
#[derive(Parser, Default)]
pub struct LaunchRequest {
    #[command(flatten)]
    pub method: Method,
    #[arg(long)]
    pub readable: Vec<PathBuf>,
    /// Folders whose names alone it may read.
    #[arg(long)]
    pub listable: Vec<PathBuf>,
    #[arg(long)]
    pub writable: Vec<PathBuf>,
    /// Whether it may make files in `/dev/shm`.
    #[arg(long)]
    pub has_shared_memory: bool,
    #[arg(long)]
    pub megabytes: Option<u64>,
    /// A file for the [`LaunchFailure`]. The program cannot write it, and so cannot feign one.
    #[arg(long)]
    pub failure_file: Option<PathBuf>,
    /// The program and its arguments. With none, the launcher only shows that the method works.
    #[arg(last = true)]
    pub words: Vec<OsString>,
}

/// The reason why the launcher did not become the program.
#[derive(Serialize, Deserialize)]
pub enum LaunchFailure {
    Unconfined(String),
    /// The number of the system's error.
    Unstarted(i32),
}

impl From<io::Error> for LaunchFailure {
    fn from(error: io::Error) -> Self {
        Self::Unconfined(error.to_string())
    }
}

impl LaunchRequest {
    pub fn command(&self) -> Command {
        let mut command = Command::new("/proc/self/exe");
        command.arg(LAUNCHER_FLAG);
        command.args(self.method.has_own_mounts.then_some("--has-own-mounts"));
        command.args(self.method.user.map(|user| format!("--user={user}")));
        command.args(self.has_shared_memory.then_some("--has-shared-memory"));
        command.args(self.megabytes.map(|megabytes| format!("--megabytes={megabytes}")));
        let paths = [
            ("--readable", &self.readable[..]),
            ("--listable", &self.listable[..]),
            ("--writable", &self.writable[..]),
            ("--failure-file", self.failure_file.as_slice()),
        ];
        for (flag, paths) in paths {
            paths.iter().for_each(|path| _ = command.arg(flag).arg(path));
        }
        command.arg("--").args(&self.words);
        command
    }
}
