//! What a confined program may read outside its copy: the system, installed tools, and what its command names.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use walkdir::{DirEntry, WalkDir};

use super::environment::{credentials, installations_by_variable, installations_in_home, users_home};

const SYSTEM: &str = "/bin /etc /lib /lib32 /lib64 /nix/store /opt /proc /sbin /snap /sys/devices/system/cpu \
    /sys/fs/cgroup /sys/kernel/mm/transparent_hugepage /usr";
/// A folder with one of these beside its `bin` is a tool's installation.
const INSTALLED_PARTS: [&str; 7] = ["conda-meta", "lib", "lib64", "libexec", "pkg", "shims", "pyvenv.cfg"];
pub const SHARED_MEMORY: &str = "/dev/shm";

/// The paths that confined programs may read, and those that are closed to them. All are canonical.
pub struct Readable {
    /// The files and folders that are secret themselves.
    pub secrets: Vec<PathBuf>,
    never_open: Vec<PathBuf>,
    /// The secrets, the folders beside them, and other files that no program may read.
    closed: Vec<PathBuf>,
    /// What every program may read.
    common: IndexSet<PathBuf>,
    /// Folders that `readable` or a variable names, but that are open only part by part. Python lists a folder to
    /// import from it.
    pub listable: Vec<PathBuf>,
    /// The closed folders that `readable` or a variable names.
    pub refused: Vec<PathBuf>,
    home: PathBuf,
    search_path: Vec<PathBuf>,
}

impl Readable {
    pub fn new(secrets: &[PathBuf], never_open: &[PathBuf], secret_folders: &[PathBuf], listed: &[PathBuf]) -> Self {
        let secrets = canonical(secrets.iter().cloned());
        let others = secret_folders.iter().cloned().chain([std::env::temp_dir()]).chain(credentials());
        let closed = [secrets.clone(), canonical(others), private_settings()].concat();
        let search_path = std::env::var_os("PATH").unwrap_or_default();
        let search_path = std::env::split_paths(&search_path).filter(|folder| folder.is_absolute()).collect();
        let mut readable = Self {
            secrets,
            never_open: canonical(never_open.iter().cloned()),
            closed,
            common: IndexSet::new(),
            listable: Vec::new(),
            refused: Vec::new(),
            home: users_home(),
            search_path,
        };

        let by_variable =
            installations_by_variable().into_iter().filter(|path| path.is_absolute()).map(without_wildcard);
        let mut wanted = canonical(by_variable);
        wanted.retain(|path| !readable.home.starts_with(path));
        wanted.extend(canonical(listed.iter().cloned()));
        let holding_closed = wanted.iter().filter(|path| readable.holds_closed(path));
        (readable.refused, readable.listable) =
            holding_closed.cloned().partition(|path| readable.closed.contains(path));
        wanted.extend(SYSTEM.split_whitespace().map(PathBuf::from).chain(installations_in_home()));
        wanted.extend(readable.search_path.iter().flat_map(|folder| readable.tools_in(folder)));
        readable.common = readable.without_closed(wanted);
        readable
    }

    /// All that the command with these `words` may read.
    pub fn for_command(&self, words: &[OsString]) -> Vec<PathBuf> {
        let (mut wanted, mut files) = (Vec::new(), Vec::new());
        for name in words.iter().flat_map(|word| paths_named(word)) {
            let Some(path) = self.locate(&name) else { continue };
            let Ok(real) = path.canonicalize() else { continue };
            if real.is_dir() {
                wanted.extend((name.is_absolute() && !self.home.starts_with(&real)).then_some(real));
                continue;
            }
            wanted.extend(self.installations_of(&path));
            files.extend((self.is_data_file(&real) || !self.closed.contains(&real)).then_some(real));
        }
        let all: IndexSet<PathBuf> =
            self.common.iter().cloned().chain(self.without_closed(wanted)).chain(files).collect();
        all.into_iter().collect()
    }

    /// A secret of this kind, such as a map, is open to a command that names it. A scenario or a setting never is.
    pub fn is_data_file(&self, path: &Path) -> bool {
        let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
        path.is_file() && ending != "scn" && ending != "toml" && !self.never_open.iter().any(|closed| closed == path)
    }

    /// Not if that would hide the copies, or open the way to them or to a secret.
    pub fn allows_shared_memory(&self, is_private: bool) -> bool {
        let temporary = canonical([std::env::temp_dir()]);
        let at_stake = if is_private { &temporary } else { &self.closed };
        !at_stake.iter().any(|path| path.starts_with(SHARED_MEMORY))
    }

    /// Whether `path` is closed, or has something closed below it.
    fn holds_closed(&self, path: &Path) -> bool {
        self.closed.iter().any(|closed| closed.starts_with(path))
    }

    /// What an absolute path or the name of a tool leads to.
    fn locate(&self, name: &Path) -> Option<PathBuf> {
        if name.is_absolute() {
            return Some(name.into());
        }
        let folders = self.search_path.iter().filter(|_| name.components().count() == 1);
        folders.map(|folder| folder.join(name)).find(|tool| tool.is_file())
    }

    /// The tools in a folder on the `PATH`, with their installations. Its subfolders may be anything, and stay closed.
    fn tools_in(&self, folder: &Path) -> Vec<PathBuf> {
        if SYSTEM.split_whitespace().any(|system| folder.starts_with(system)) {
            return Vec::new();
        }
        let entries: Vec<PathBuf> =
            folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
        let links = entries.iter().filter(|entry| entry.is_symlink() && is_program(entry));
        let mut tools: Vec<PathBuf> =
            links.flat_map(|link| [self.installations_of(link), vec![link.clone()]].concat()).collect();
        match is_for_tools(folder) {
            true => tools.extend(self.with_installation(folder)),
            false => tools.extend(entries.iter().filter(|entry| is_program(entry)).cloned()),
        }
        tools
    }

    /// A tool may be a link into another installation, as a virtual environment's Python is.
    fn installations_of(&self, tool: &Path) -> Vec<PathBuf> {
        let files = [Some(tool.into()), tool.canonicalize().ok()];
        let folders = files.iter().flatten().filter_map(|file: &PathBuf| file.parent());
        folders.filter(|folder| is_for_tools(folder)).flat_map(|folder| self.with_installation(folder)).collect()
    }

    /// A `bin` folder, and the installation around it. Of a home or a course's folder, only the libraries.
    fn with_installation(&self, tools: &Path) -> Vec<PathBuf> {
        let Some(above) = tools.parent().and_then(|above| above.canonicalize().ok()) else { return Vec::new() };
        let parts: Vec<PathBuf> =
            INSTALLED_PARTS.iter().map(|part| above.join(part)).filter(|part| part.exists()).collect();
        let is_personal = self.home.starts_with(&above) || above == self.home.join(".local");
        if parts.is_empty() || is_personal || self.holds_closed(&above) {
            [vec![tools.into()], parts].concat()
        } else {
            vec![above]
        }
    }

    /// Landlock can only allow, so a folder that holds something closed is allowed part by part.
    fn without_closed(&self, wanted: Vec<PathBuf>) -> IndexSet<PathBuf> {
        let (mut pending, mut open) = (canonical(IndexSet::<PathBuf>::from_iter(wanted)), IndexSet::new());
        while let Some(path) = pending.pop() {
            if !self.holds_closed(&path) {
                open.insert(path);
            } else if !self.closed.contains(&path) {
                let parts = path.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
                // A repository has the text of the secrets too.
                pending.extend(parts.filter(|part| !part.is_symlink() && !part.ends_with(".git")));
            }
        }
        open
    }
}

/// The paths that a word of a command may name: itself, and its parts if it is a script, a flag or a list of paths.
pub fn paths_named(word: &OsStr) -> Vec<PathBuf> {
    let text = word.to_string_lossy();
    let script_words = shlex::split(&text).unwrap_or_default();
    let parts = text.split(|c: char| c.is_whitespace() || ";&|()<>=:,'\"".contains(c));
    // The flags of a compiler run into their paths: `-I/course/include`.
    let parts = parts.map(|part| part.strip_prefix("-I").or(part.strip_prefix("-L")).unwrap_or(part));
    let parts = parts.chain(script_words.iter().map(String::as_str)).filter(|part| !part.is_empty());
    let names: IndexSet<PathBuf> =
        [word.into()].into_iter().chain(parts.map(PathBuf::from)).map(without_wildcard).collect();
    names.into_iter().collect()
}

/// Java takes `lib/*` for all that is in the folder.
fn without_wildcard(path: PathBuf) -> PathBuf {
    path.parent().filter(|_| path.ends_with("*")).map_or(path.clone(), PathBuf::from)
}

pub fn is_for_tools(folder: &Path) -> bool {
    folder.ends_with("bin") || folder.ends_with("shims")
}

fn canonical(paths: impl IntoIterator<Item = PathBuf>) -> Vec<PathBuf> {
    paths.into_iter().filter_map(|path| path.canonicalize().ok()).collect()
}

/// What in `/etc` is not for every user, such as `shadow`. A program of root's would own those files.
fn private_settings() -> Vec<PathBuf> {
    let entries = WalkDir::new("/etc").max_depth(3).into_iter().flatten();
    entries
        .map(DirEntry::into_path)
        .filter(|path| !path.is_symlink() && mode(path).is_some_and(|mode| mode & 0o004 == 0))
        .collect()
}

fn is_program(path: &Path) -> bool {
    path.is_file() && mode(path).is_some_and(|mode| mode & 0o100 != 0)
}

#[cfg(unix)]
fn mode(path: &Path) -> Option<u32> {
    Some(std::os::unix::fs::MetadataExt::mode(&path.metadata().ok()?))
}

#[cfg(not(unix))]
fn mode(_: &Path) -> Option<u32> {
    None
}
