//! A scratch folder to run `scn` in.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use tempfile::TempDir;

pub const SCN: &str = env!("CARGO_BIN_EXE_scn");
pub const HILL: &str = include_str!("../../scenarios/hill.scn");
pub const WINDY: &str = include_str!("../../scenarios/windy_puzzle.scn");
pub const ROMANIA: &str = include_str!("../../scenarios/graphs/romania.scn");

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// `text` without the lines that begin with `keyword`.
pub fn without(text: &str, keyword: &str) -> String {
    text.split_inclusive('\n').filter(|line| !line.trim_start().starts_with(keyword)).collect()
}

/// Checks one file.
pub fn check(text: &str) -> Ran {
    Project::new().file("a.scn", text).scn("check a.scn")
}

/// Checks a scenario that has `body`.
pub fn check_scenario(body: &str) -> Ran {
    check(&format!("scenario \"a\" {{\n{body}\n}}\n"))
}

/// Grades a `student.py` that has `python` on a scenario that has `body`.
pub fn grade_call(body: &str, python: &str) -> Ran {
    Project::new()
        .file("a.scn", format!("scenario \"a\" {{\n{body}\n}}\n"))
        .file("student.py", python)
        .scn("grade a.scn")
}

pub fn can_confine() -> bool {
    static CAN_CONFINE: LazyLock<bool> = LazyLock::new(|| {
        let project = Project::new().file("a.scn", HILL);
        !project.scn("grade a.scn --confine -- true").all().contains("cannot be confined here")
    });
    *CAN_CONFINE
}

pub trait OrSkip {
    /// `None` if a test cannot run here, which it then says. The test runner would swallow an `eprintln!`.
    fn or_skip(self, why: &str) -> Option<()>;
}

impl OrSkip for bool {
    fn or_skip(self, why: &str) -> Option<()> {
        if !self {
            let line = format!("SKIPPED {}: {why}\n", std::thread::current().name().unwrap_or("a test"));
            std::io::stderr().write_all(line.as_bytes()).unwrap();
        }
        self.then_some(())
    }
}

pub struct Project(TempDir);

impl Project {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn file(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        self.write(name, content);
        self
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    /// The repository's scenarios, and its student programs in `programs`.
    pub fn with_assignments() -> Self {
        Self::new().folder("scenarios", "scenarios").folder("programs", "tests/programs")
    }

    /// The right and wrong functions of `tests/programs/calls`, with their scenarios.
    pub fn with_calls() -> Self {
        Self::new().folder(".", "tests/programs/calls")
    }

    /// Copies a folder of the repository to `name`.
    pub fn folder(self, name: &str, original: &str) -> Self {
        let original = repository(original);
        for entry in
            walkdir::WalkDir::new(&original).into_iter().map(Result::unwrap).filter(|entry| entry.path().is_file())
        {
            let copy = Path::new(name).join(entry.path().strip_prefix(&original).unwrap());
            self.write(copy.to_str().unwrap(), fs::read(entry.path()).unwrap());
        }
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// `arguments` are split as a shell would. Where the system cannot confine, submissions are graded without that.
    pub fn command(&self, arguments: &str) -> Command {
        let (mut command, mut words) = (Command::new(SCN), shlex::split(arguments).unwrap());
        if arguments.starts_with("grade") && !arguments.contains("confine") && !can_confine() {
            words.insert(1, "--no-confine".into());
        }
        command.args(words).current_dir(self.0.path());
        command
    }

    pub fn scn(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.command(arguments))
    }
}

pub struct Ran {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!err.contains("panicked"), "{err}");
        Self { status: output.status.code(), out, err }
    }

    pub fn all(&self) -> String {
        format!("{}{}", self.out, self.err)
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{:.4000}", self.all());
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.all().contains(text), "no {text:?} in:\n{:.4000}", self.all());
        self
    }

    #[track_caller]
    pub fn omits(self, text: &str) -> Self {
        assert!(!self.all().contains(text), "{text:?} in:\n{:.4000}", self.all());
        self
    }

    #[track_caller]
    pub fn ends(self, line: &str) -> Self {
        assert_eq!(self.out.lines().last(), Some(line), "{:.4000}", self.all());
        self
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.out).unwrap_or_else(|error| panic!("{error}: {:.4000}", self.all()))
    }
}
