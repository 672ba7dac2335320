//! `scn export gradescope`: the whole autograder in one zip file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::archive::{Archive, Autograder, read};
use super::exam::checked_exam;
use super::{binary, config_text, setup_script, solution};
use crate::base::source::Diagnostic;
use crate::base::source::wording::{count, quote, safe_line};
use crate::check::compile::Suite;
use crate::check::evaluate::Status;
use crate::grade::course::Course;
use crate::grade::course::calls::has_calls;
use crate::grade::course::languages::Languages;
use crate::grade::course::made_up::MadeUpRuns;
use crate::grade::exam::Exam;
use crate::grade::programs::Overlay;
use crate::host::command::{CommandResult, ConfigFile, Console, Job};
use crate::host::output::unwritable;
use crate::host::paths::{has_extension, without_dots};
use crate::lang::syntax::{files_named, parse_file};

/// These are the options of `scn export gradescope` that `scn.toml` does not have.
pub struct GradescopeOptions {
    pub output: PathBuf,
    /// The `scn` to put in, if not this one.
    pub binary: Option<PathBuf>,
    /// Whether a file that is no earlier autograder may be replaced.
    pub is_forced: bool,
}

/// Writes the zip file to upload to Gradescope.
pub fn gradescope(mut course: Course, options: &GradescopeOptions, console: &Console) -> CommandResult {
    course.settings.draw_missing_seed();
    course.job.perform(console, || {
        let suites = course.job.compile();
        let exam = checked_exam(&course, &suites, console)?;
        write_autograder(&course, &suites, &exam, options, console)
    })
}

fn write_autograder(
    course: &Course,
    suites: &[Suite],
    exam: &Exam,
    options: &GradescopeOptions,
    console: &Console,
) -> CommandResult {
    let (settings, output) = (&course.settings, &options.output);
    if !has_extension(output, "zip") {
        return Err(unwritable(output, "its name must end in `.zip`").into());
    }
    let mut guard = course.guard(suites, options.is_forced);
    guard.inputs.extend(options.binary.clone());
    guard.check(output, &Autograder)?;
    // These would fail on Gradescope if they fail here.
    Languages::new(settings, suites)?;
    MadeUpRuns::new(suites, settings, true)?;

    let (setup, mut warnings) = setup_script::text(settings, has_calls(suites))?;
    for path in config_text::readable(course) {
        let warning = Diagnostic::error(format!("`readable` names {}, which is not in the zip", quote(&path)));
        warnings.push(warning.help("have `setup.sh` put it there, or list it under `files`").warning());
    }
    let mut archive = Archive::new(output);
    archive.add_program("setup.sh", setup.into());
    archive.add_program("run_autograder", include_str!("run_autograder").into());
    archive.add_program("scn", scn_binary(options.binary.as_deref())?);

    let names = scenario_names(&course.job)?;
    let overlay = Overlay::new(&settings.files)?;
    for (path, name) in &names {
        archive.add_file(name.clone(), path)?;
    }
    for (path, place) in overlay.files() {
        archive.add_file(name_in("files", place), path)?;
    }
    let scenarios: Vec<&str> =
        suites.iter().filter_map(|suite| Some(names.get(&suite.source.as_ref()?.path)?.as_str())).collect();
    archive.add_text(ConfigFile::NAME, config_text::text(course, &scenarios, !overlay.files().is_empty()));
    add_solution(&mut archive, &solution::files(settings, exam)?)?;
    guard.write(output, &Autograder, archive.zipped().map_err(|error| unwritable(output, error))?)?;

    warnings.iter().try_for_each(|warning| console.show(warning))?;
    let runs = suites.iter().map(|suite| suite.entries.len()).sum::<usize>();
    let summary = format!("wrote {}: {} in {}", output.display(), count(runs, "run"), count(scenarios.len(), "file"));
    let seed = if settings.fresh > 0 { "its scn.toml has the seed of the fresh runs, so keep it secret\n" } else { "" };
    console.print(&format!("{}\n{seed}upload it under \"Configure Autograder\"\n", safe_line(&summary)))?;
    Ok(Status::Passed)
}

/// The solution's files keep their places beside `scn.toml`, so they may clash with what the zip has there.
fn add_solution(archive: &mut Archive, files: &Overlay) -> Result<(), Diagnostic> {
    for (path, place) in files.files() {
        let name = name_in("", place).split_off(1);
        let content = read(path)?;
        // All that is in the zip's `files` is laid over each submission.
        if place.starts_with("files") || archive.content(&name).is_some_and(|other| other != content) {
            let error =
                Diagnostic::error(format!("the zip has its own use for {}, which `solution` needs", quote(&name)));
            return Err(error.help("keep the solution in a folder with another name"));
        }
        archive.add_file(name, path)?;
    }
    Ok(())
}

/// The bytes of the `scn` that is `named`, or else of this one.
fn scn_binary(named: Option<&Path>) -> Result<Vec<u8>, Diagnostic> {
    let this_one = || {
        std::env::current_exe().map_err(|error| Diagnostic::error(format!("cannot find this program's file: {error}")))
    };
    let path = named.map_or_else(this_one, |path| Ok(path.into()))?;
    let bytes = read(&path)?;
    binary::check(&bytes).map_err(|why| {
        Diagnostic::error(format!("`{}` cannot run on Gradescope: {why}", path.display()))
            .help("on x86-64 Linux, build a static `scn` with `RUSTFLAGS=\"-C target-feature=+crt-static\" cargo build --release --target x86_64-unknown-linux-gnu`, and name it with `--binary`")
    })?;
    Ok(bytes)
}

/// The name in the archive of `path` below `folder`.
fn name_in(folder: &str, path: &Path) -> String {
    path.iter().fold(folder.into(), |name: String, part| format!("{name}/{}", part.to_string_lossy()))
}

/// Each file that was read, with its name in the archive. They keep their places relative to each other.
fn scenario_names(job: &Job) -> Result<BTreeMap<PathBuf, String>, Diagnostic> {
    let paths = job.sources().paths_read();
    check_paths_are_relative(job, &paths)?;
    let whole: Vec<PathBuf> =
        paths.iter().map(|path| without_dots(&std::path::absolute(path).unwrap_or(path.clone()))).collect();
    // A path may go up through folders that hold none of the files.
    let highest = paths.iter().flat_map(|path| path.ancestors().skip(1)).filter(|folder| folder.ends_with(".."));
    let highest: Vec<PathBuf> =
        highest.filter_map(|folder| Some(without_dots(&std::path::absolute(folder).ok()?))).collect();
    let is_common = |folder: &&Path| whole.iter().chain(&highest).all(|path| path.starts_with(folder));
    let common = whole.first().and_then(|first| first.ancestors().skip(1).find(is_common)).unwrap_or(Path::new(""));
    let name = |path: &PathBuf| name_in("scenarios", path.strip_prefix(common).unwrap_or(path));
    Ok(paths.iter().cloned().zip(whole.iter().map(name)).collect())
}

/// Fails if a scenario file among `paths` names a file, or imports one, by an absolute path.
fn check_paths_are_relative(job: &Job, paths: &[PathBuf]) -> Result<(), Diagnostic> {
    let scenario_files = paths.iter().filter(|path| has_extension(path, "scn"));
    for source in scenario_files.filter_map(|path| job.sources().open(path).ok()) {
        let imports: Vec<_> = parse_file(&source).imports().cloned().collect();
        let mut names = files_named(&source).into_iter().chain(imports);
        if let Some(name) = names.find(|name| Path::new(&name.text).has_root()) {
            return Err(Diagnostic::at(&name.span, "this path will not be on Gradescope")
                .help("write it relative to this file"));
        }
    }
    Ok(())
}
