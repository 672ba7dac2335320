//! The library's entry point, on which every command is built too.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::discovery::FoundFile;
use super::system::{Disk, clock};
use super::verdicts::Judge;
use crate::base::source::wording::quote;
use crate::base::source::{Diagnostic, Source};
use crate::check::compile::{Compiler, Suite};
use crate::check::evaluate::Runner;
use crate::check::report::{FileReport, Report};
use crate::solve::search::Limits;
use crate::solve::world::Assets;

/// The most files, and bytes of them, that are compiled and checked together.
const BATCH_FILES: usize = 32;
const BATCH_BYTES: u64 = 16 << 20;
/// After files of this size have been read, their maps are dropped between two batches.
const MOST_KEPT_BYTES: usize = 256 << 20;
/// Expressions are walked by recursion, to a depth that their limits bound.
pub const STACK_BYTES: usize = 64 << 20;
const MOST_THREADS: usize = 256;

/// Checks scenarios as `scn check` does, but reads no `scn.toml`.
///
/// ```
/// let text = r#"scenario "corridor" { grid "S..G"; heuristic manhattan; expect cost == 3 }"#;
/// let report = scn::Checker::new().check_text("corridor.scn", text);
/// assert_eq!(report.status(), scn::Status::Passed);
/// assert_eq!(report.runs().next().unwrap().number("expanded"), Some(4.0));
/// ```
#[derive(Clone)]
pub struct Checker {
    pub(crate) compiler: Compiler,
    pub(crate) runner: Runner,
    pub(crate) jobs: Option<NonZeroUsize>,
    pub(crate) explains: bool,
}

impl Default for Checker {
    fn default() -> Self {
        Self::new()
    }
}

impl Checker {
    /// A checker with the default limits, which uses every core and explains failures.
    pub fn new() -> Self {
        let compiler = Compiler::new(Assets::new(Arc::new(Disk)));
        let runner = Runner { limits: Limits { clock, ..Limits::default() }, ..Runner::default() };
        Self { compiler, runner, jobs: None, explains: true }
    }

    /// Sets how many runs go at once. No verdict depends on it.
    #[must_use]
    pub fn jobs(self, jobs: NonZeroUsize) -> Self {
        Self { jobs: Some(jobs), ..self }
    }

    /// Sets whether rival conventions are tried on runs that fail.
    #[must_use]
    pub fn explain(self, explains: bool) -> Self {
        Self { explains, ..self }
    }

    /// Checks files, and every `.scn` file below folders.
    pub fn check_paths(&self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Report {
        let paths: Vec<PathBuf> = paths.into_iter().map(|path| path.as_ref().into()).collect();
        self.with_empty_cache(|checker| Report { files: checker.reports(&paths).collect() })
    }

    /// Checks `text` as if it were the file `path`. Files that it names are read from beside that.
    pub fn check_text(&self, path: impl AsRef<Path>, text: &str) -> Report {
        let source = Source::new(path.as_ref(), text.trim_start_matches('\u{feff}').into());
        self.with_empty_cache(|checker| {
            let suite = checker.compiler.source(&source);
            let suite = if suite.is_empty() { checker.no_runs(std::slice::from_ref(&source.path)) } else { suite };
            Report { files: checker.judge(&[suite]) }
        })
    }

    /// Files may have changed since the last call, so none that was read then is used.
    fn with_empty_cache(&self, work: impl FnOnce(&Self) -> Report + Send) -> Report {
        let compiler = Compiler { assets: Assets::new(Arc::new(Disk)), ..self.compiler.clone() };
        let checker = Self { compiler, ..self.clone() };
        checker
            .on_threads(|| work(&checker))
            .unwrap_or_else(|error| Report { files: vec![FileReport::broken("", vec![error])] })
    }

    /// Everything that compiles or searches must run within this.
    pub(crate) fn on_threads<T: Send>(&self, work: impl FnOnce() -> T + Send) -> Result<T, Diagnostic> {
        let jobs = self.jobs.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs.min(MOST_THREADS)).stack_size(STACK_BYTES).build();
        let pool =
            pool.map_err(|error| Diagnostic::error(format!("cannot start threads: {error}")).help("lower `--jobs`"))?;
        Ok(pool.install(work))
    }

    /// The files under `paths`, compiled a batch at a time. If they hold no run, that is an error.
    pub(crate) fn batches<'a>(&'a self, paths: &'a [PathBuf]) -> impl Iterator<Item = Vec<Suite>> + 'a {
        let mut found = FoundFile::all(paths).into_iter().peekable();
        let mut is_empty = true;
        std::iter::from_fn(move || {
            let compile = |found: FoundFile| match found {
                FoundFile::File(path) => self.compiler.file(&path),
                FoundFile::Unusable(path, error) => Suite::broken(&path, error),
            };
            self.compiler.assets.forget_beyond(MOST_KEPT_BYTES);
            let (mut batch, mut bytes) = (Vec::new(), 0);
            while let Some(next) = found.next_if(|_| batch.len() < BATCH_FILES && bytes < BATCH_BYTES) {
                bytes += next.bytes();
                batch.push(next);
            }
            if batch.is_empty() {
                return std::mem::take(&mut is_empty).then(|| vec![self.no_runs(paths)]);
            }
            let suites: Vec<Suite> = batch.into_par_iter().map(compile).collect();
            is_empty &= suites.iter().all(Suite::is_empty);
            Some(suites)
        })
    }

    /// The report of each file under `paths`, as soon as its batch is judged.
    pub(crate) fn reports<'a>(&'a self, paths: &'a [PathBuf]) -> impl Iterator<Item = FileReport> + 'a {
        self.batches(paths).flat_map(|suites| self.judge(&suites))
    }

    /// Gives each run of `suites` its verdict. A file of which the filter leaves nothing gets no report.
    pub(crate) fn judge(&self, suites: &[Suite]) -> Vec<FileReport> {
        let mut reports = Judge { runner: &self.runner, explains: self.explains }.reports(suites);
        reports.retain(|report| !report.runs.is_empty() || self.compiler.filter.is_none());
        reports
    }

    /// A suite that holds only the error that there is no run.
    fn no_runs(&self, paths: &[PathBuf]) -> Suite {
        let error = match &self.compiler.filter {
            Some(filter) => Diagnostic::error(format!("no run found: none has {} in its name", quote(filter)))
                .help("`scn check -v` lists the runs"),
            None => Diagnostic::error("no run found").help("a run is declared with `scenario \"name\" { … }`"),
        };
        Suite::broken(paths.first().map_or(Path::new(""), PathBuf::as_path), error)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::source::Loader;
    use crate::check::evaluate::Status;

    struct Memory(&'static [(&'static str, &'static str)]);

    impl Loader for Memory {
        fn read(&self, path: &Path) -> Result<Vec<u8>, String> {
            let file = self.0.iter().find(|(name, _)| Path::new(name) == path);
            file.map(|(_, text)| text.as_bytes().into()).ok_or("it is not in memory".into())
        }

        fn identity(&self, path: &Path) -> Option<PathBuf> {
            self.read(path).ok().map(|_| path.into())
        }

        fn is_file(&self, path: &Path) -> bool {
            self.read(path).is_ok()
        }

        fn names_in(&self, _: &Path) -> Vec<String> {
            Vec::new()
        }
    }

    #[test]
    fn a_suite_with_imports_is_checked_and_explained_from_memory() {
        let files = Memory(&[
            ("course/lib/rules.scn", "rules maze { grid file \"maze.txt\"; heuristic manhattan }"),
            ("course/lib/maze.txt", "S.#\n..G"),
            (
                "course/a.scn",
                "import \"lib/rules.scn\"
                scenario \"right\" { use maze; expect cost == 3 }
                scenario \"wrong\" { use maze; expect expanded == 4 }",
            ),
        ]);
        let compiler = Compiler::new(Assets::new(Arc::new(files)));
        let checker = Checker { compiler, runner: Runner::default(), jobs: None, explains: true };
        let report = Report { files: checker.judge(&[checker.compiler.file(Path::new("course/a.scn"))]) };
        assert_eq!(report.runs().map(|run| run.status()).collect::<Vec<_>>(), [Status::Passed, Status::Failed]);
        assert!(report.to_string().contains("passes with `count_goal false` in `rules maze`"), "{report}");
    }
}
