//! The variables and the home folder of a confined program: what tools need, and none of the instructor's secrets.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use crate::grade::programs::workspace::link;

/// Variables that are passed on. One that ends in `*` stands for all that begin so.
const PASSED: &str = "PATH LANG LANGUAGE LC_* TZ TERM USER LOGNAME PYTHON* PYENV_VERSION VIRTUAL_ENV OPENBLAS_* \
    CC CXX CFLAGS CXXFLAGS LDFLAGS GOFLAGS GO111MODULE GOTOOLCHAIN NODE_OPTIONS RUSTFLAGS RUSTUP_TOOLCHAIN";
/// Variables that say where tools and libraries are installed. They are passed on, and their folders can be read.
const INSTALLATIONS: &str = "PYTHONPATH PYTHONHOME PYENV_ROOT CONDA_PREFIX CLASSPATH JAVA_HOME NODE_PATH GOROOT \
    GOMODCACHE RUSTUP_HOME CARGO_HOME ASDF_DATA_DIR LD_LIBRARY_PATH LIBRARY_PATH CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH";
/// Where tools install things in a home folder. The program's own home has a link to each.
const IN_HOME: &str = ".local/lib .pyenv .local/share/uv/python .rustup .cargo go/pkg/mod .nvm .node_modules .sdkman \
    .rbenv .asdf .tool-versions";
/// Libraries that start a thread for each core, each with memory of its own, unless these say otherwise.
const THREAD_COUNTS: [&str; 4] = ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMEXPR_NUM_THREADS"];
const TEMPORARY: &str = "tmp";

pub fn users_home() -> PathBuf {
    env::home_dir().and_then(|home| home.canonicalize().ok()).unwrap_or("/".into())
}

/// The folders that the variables name.
pub fn installations_by_variable() -> Vec<PathBuf> {
    let values = INSTALLATIONS.split(' ').filter_map(env::var_os);
    let mut paths: Vec<PathBuf> = values.flat_map(|value| env::split_paths(&value).collect::<Vec<_>>()).collect();
    paths.extend(env::var_os("PYTHONUSERBASE").map(|base| Path::new(&base).join("lib")));
    paths
}

pub fn installations_in_home() -> impl Iterator<Item = PathBuf> {
    let home = users_home();
    IN_HOME.split(' ').map(move |name| home.join(name))
}

/// Files among those that may hold a password.
pub fn credentials() -> impl Iterator<Item = PathBuf> {
    let folders = env::var_os("CARGO_HOME").map(PathBuf::from).into_iter().chain([users_home().join(".cargo")]);
    folders.flat_map(|cargo| ["credentials", "credentials.toml"].map(|name| cargo.join(name)))
}

/// Gives an empty `home` its folder for temporary files, and its links to the user's installations.
pub fn prepare_home(home: &Path) -> io::Result<()> {
    fs::create_dir(home.join(TEMPORARY))?;
    for (name, installed) in IN_HOME.split(' ').zip(installations_in_home()).filter(|(_, path)| path.exists()) {
        let in_home = home.join(name);
        fs::create_dir_all(in_home.parent().unwrap_or(home))?;
        link(&installed, &in_home)?;
    }
    Ok(())
}

pub fn set(command: &mut Command, home: &Path, megabytes: u64) {
    let is_passed = |name: &str| {
        let mut patterns = PASSED.split(' ').chain(INSTALLATIONS.split(' '));
        patterns.any(|pattern| pattern.strip_suffix('*').map_or(name == pattern, |start| name.starts_with(start)))
    };
    command.env_clear().envs(env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_passed)));
    let temporary = home.join(TEMPORARY);
    // Java sizes its heap by the machine's memory, and fails at once if that much is not to be had.
    let java = format!(
        "-XX:MaxRAM={megabytes}m -XX:MaxRAMPercentage=60 -XX:ActiveProcessorCount=1 -XX:-UsePerfData \"-Djava.io.tmpdir={}\"",
        temporary.display()
    );
    command.env("HOME", home).env("TMPDIR", temporary).env("JAVA_TOOL_OPTIONS", java);
    command.envs(THREAD_COUNTS.map(|name| (name, "1"))).env("GOMAXPROCS", "4").env("CARGO_NET_OFFLINE", "true");
}

/// Under `-Xss256m`, each of Java's own threads reserves such a stack too. That counts as memory, though it is never
/// used.
pub fn megabytes_for_java_stacks(words: &[OsString]) -> u64 {
    const THREADS: u64 = 16;
    let of_flag = |flag: &str| {
        let size = flag.strip_prefix("-Xss")?.to_lowercase();
        let (number, unit) = size.strip_suffix('g').map_or((size.strip_suffix('m'), 1), |number| (Some(number), 1024));
        Some(u64::from(number?.parse::<u16>().ok()?) * unit)
    };
    let flags = words.iter().filter_map(|word| word.to_str()).flat_map(str::split_whitespace);
    THREADS * flags.filter_map(of_flag).max().unwrap_or(0)
}
