//! Go compiles its standard library on first use, which takes longer than a run may. This does that once for a class.

use std::ffi::OsString;
use std::path::Path;
use std::process::Stdio;
use std::sync::OnceLock;

use walkdir::WalkDir;

use super::readable::paths_named;
use super::sandbox::Sandbox;
use crate::grade::programs::failure::ProgramFailure;
use crate::grade::programs::workspace::Workspace;

/// The packages that a search is likely to import. Any others are compiled when they are needed.
const PACKAGES: &str = "bufio container/heap container/list encoding/json flag fmt log math os sort strconv strings";
/// Where Go keeps its cache, below a home folder.
const CACHE: &str = ".cache";

/// A copy of a cache that no student's code has touched, once it is made.
#[derive(Default)]
pub struct GoCache(OnceLock<Option<Workspace>>);

impl GoCache {
    /// Does nothing unless `words` name Go, or the `submission` has a Go file. The cache is made in a sandbox that
    /// `empty` gives.
    pub fn copy_into<'a>(
        &self,
        sandbox: &Sandbox,
        words: &[OsString],
        submission: &Path,
        empty: impl FnOnce() -> Result<Sandbox<'a>, ProgramFailure>,
    ) -> Result<(), ProgramFailure> {
        let is_go = |name: &Path| name == Path::new("go") || (name.is_absolute() && name.ends_with("bin/go"));
        let has_source = || {
            let mut entries = WalkDir::new(submission).max_depth(2).into_iter().flatten();
            entries.any(|entry| entry.path().extension().is_some_and(|ending| ending == "go"))
        };
        let named = words.iter().flat_map(|word| paths_named(word)).find(|name| is_go(name));
        let Some(go) = named.or_else(|| has_source().then(|| "go".into())) else { return Ok(()) };
        let make = || {
            let clean = empty().ok()?;
            let packages = PACKAGES.split(' ').map(OsString::from);
            let build: Vec<OsString> = [go.into(), "build".into()].into_iter().chain(packages).collect();
            clean.command(&build, clean.home(), true).current_dir(clean.home()).stdin(Stdio::null()).output().ok()?;
            Workspace::copy_of(&clean.home().join(CACHE), &[]).ok()
        };
        self.0.get_or_init(make).as_ref().map_or(Ok(()), |cache| cache.copy_to(&sandbox.home().join(CACHE)))
    }
}
