//! What a confined program may read outside its copy: the system, and the tools that its command names.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::Walls;

const SYSTEM: [&str; 13] = [
    "/bin",
    "/etc",
    "/lib",
    "/lib32",
    "/lib64",
    "/nix/store",
    "/opt",
    "/proc",
    "/sbin",
    "/snap",
    "/sys/devices/system/cpu",
    "/sys/fs/cgroup",
    "/usr",
];
/// In the home folder: where `pip install --user` puts packages.
const OWN_PACKAGES: &str = ".local/lib";

pub fn for_command(words: &[OsString], walls: &Walls) -> Vec<PathBuf> {
    let home = std::env::home_dir().unwrap_or("/".into());
    let search_path: Vec<PathBuf> = std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).collect();
    // A word may be a whole script, as after `sh -c`.
    let texts: Vec<_> = words.iter().map(|word| word.to_string_lossy()).collect();
    let names =
        texts.iter().flat_map(|text| text.split([' ', ';', '&', '|', '(', '\n'])).filter(|name| !name.is_empty());
    let tools = names.filter_map(|name| search_path.iter().map(|folder| folder.join(name)).find(|tool| tool.is_file()));
    let homes = tools
        .flat_map(|tool| [tool.canonicalize().ok(), Some(tool)])
        .flatten()
        .filter_map(|tool| installation(&tool, &home));

    let mut wanted: Vec<PathBuf> = SYSTEM.map(PathBuf::from).into();
    wanted.extend(homes.chain([home.join(OWN_PACKAGES)]).chain(words.iter().map(PathBuf::from)));
    wanted.extend(search_path.iter().cloned());
    wanted.retain(|path| path.is_absolute());
    let (secrets, mut readable) = ([&walls.secrets[..], &walls.secret_folders].concat(), Vec::new());
    for path in wanted.iter().chain(&walls.readable).filter_map(|path| path.canonicalize().ok()) {
        add_without_secrets(path, &secrets, &mut readable);
    }
    readable
}

/// The folder above a tool's `bin`, unless that would give away a home folder.
fn installation(tool: &Path, home: &Path) -> Option<PathBuf> {
    let folder = tool.parent().filter(|folder| folder.ends_with("bin") || folder.ends_with("shims"))?;
    folder.parent().filter(|above| !home.starts_with(above) && *above != home.join(".local")).map(PathBuf::from)
}

/// Landlock can only allow, so a folder that holds a secret is allowed part by part.
fn add_without_secrets(path: PathBuf, secrets: &[PathBuf], readable: &mut Vec<PathBuf>) {
    if !secrets.iter().any(|secret| secret.starts_with(&path)) {
        readable.push(path);
    } else if !secrets.contains(&path) {
        let parts = path.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        parts.filter(|part| !part.is_symlink()).for_each(|part| add_without_secrets(part, secrets, readable));
    }
}
