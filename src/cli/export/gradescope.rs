//! `scn export gradescope`: the whole autograder in one zip file.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use indexmap::{IndexMap, IndexSet};
use toml::{Table, Value};
use zip::write::SimpleFileOptions;
use zip::{DateTime, ZipWriter};

use super::{binary, solution};
use crate::base::source::wording::{count, quote, safe_line};
use crate::base::source::{Diagnostic, Loader};
use crate::check::compile::Suite;
use crate::check::evaluate::Status;
use crate::cli::arguments::GradescopeArguments;
use crate::cli::config::{Config, FILE_NAME, GradeConfig, Language, without_dots};
use crate::cli::console::Console;
use crate::cli::grade::MadeUpRuns;
use crate::cli::languages::Languages;
use crate::cli::output::{OutputKind, has_extension, unwritable};
use crate::cli::{CommandResult, Job};
use crate::grade::{Exam, Overlay};
use crate::host::Disk;
use crate::lang::syntax::{files_named, parse_file};

/// Gradescope gives up after 10 minutes, and its default machine has 768 MB.
const DEADLINE: f64 = 420.0;
const MEGABYTES: u32 = 512;
const MOST_BYTES: usize = 1 << 30;

/// Ubuntu's package for each program that a command may name.
const PACKAGES: [(&str, &str); 14] = [
    ("cc", "build-essential"),
    ("clang", "clang"),
    ("clang++", "clang"),
    ("g++", "build-essential"),
    ("gcc", "build-essential"),
    ("go", "golang-go"),
    ("java", "default-jdk-headless"),
    ("javac", "default-jdk-headless"),
    ("make", "build-essential"),
    ("node", "nodejs"),
    ("python", "python-is-python3"),
    ("python3", "python3"),
    ("ruby", "ruby"),
    ("rustc", "rustc"),
];

/// By the name in the archive: the content, and whether it is a program.
type Archive = IndexMap<String, (Vec<u8>, bool)>;

pub fn export(
    job: &Job,
    suites: &[Suite],
    exam: &Exam,
    arguments: &GradescopeArguments,
    console: &Console,
) -> CommandResult {
    let (config, output) = (&job.config, &arguments.output);
    if !has_extension(output, "zip") {
        return Err(unwritable(output, "its name must end in `.zip`").into());
    }
    let mut guard = job.guard(suites, arguments.force);
    guard.inputs.extend(arguments.binary.clone());
    guard.check(output, OutputKind::Autograder)?;
    Languages::new(&config.grade)?;
    MadeUpRuns::new(suites, &config.grade, true)?;
    let (needs, mut warnings) = needs(&config.grade)?;
    warnings.extend(readable(config).iter().map(|path| {
        let warning = Diagnostic::error(format!("`readable` names {}, which is not in the zip", quote(path)));
        warning.help("have `setup.sh` put it there, or list it under `files`").warning()
    }));
    let mut archive = Archive::new();
    archive.insert("setup.sh".into(), (include_str!("setup.sh").replace("# NEEDS\n", &needs).into(), true));
    archive.insert("run_autograder".into(), (include_str!("run_autograder").into(), true));
    archive.insert("scn".into(), (program(arguments.binary.as_deref())?, true));

    let places = scenario_places(job)?;
    let overlay = Overlay::new(&config.grade.files)?;
    let laid_over = overlay.files().iter().map(|(original, name)| (original, name_in("files", name)));
    for (path, name) in places.iter().map(|(path, name)| (path, name.clone())).chain(laid_over) {
        add_file(&mut archive, name, path, output)?;
    }
    let paths: Vec<&str> =
        suites.iter().filter_map(|suite| Some(places.get(&suite.source.as_ref()?.path)?.as_str())).collect();
    archive.insert(FILE_NAME.into(), (settings(config, &paths, !overlay.files().is_empty()).into(), false));
    for (path, place) in solution::files(&config.grade, exam)?.files() {
        let name = name_in("", place).split_off(1);
        let content = read(path)?;
        // All that is in the zip's `files` is laid over each submission.
        if place.starts_with("files") || archive.get(&name).is_some_and(|(other, _)| *other != content) {
            let error =
                Diagnostic::error(format!("the zip has its own use for {}, which `solution` needs", quote(&name)));
            return Err(error.help("keep the solution in a folder with another name").into());
        }
        add_file(&mut archive, name, path, output)?;
    }
    guard.write(output, OutputKind::Autograder, zipped(&archive).map_err(|error| unwritable(output, error))?)?;

    warnings.iter().try_for_each(|warning| console.show(warning))?;
    let runs = suites.iter().map(|suite| suite.entries.len()).sum::<usize>();
    let summary = format!("wrote {}: {} in {}", output.display(), count(runs, "run"), count(paths.len(), "file"));
    let seed =
        if config.grade.fresh > 0 { "its scn.toml has the seed of the fresh runs, so keep it secret\n" } else { "" };
    console.print(&format!("{}\n{seed}upload it under \"Configure Autograder\"\n", safe_line(&summary)))?;
    Ok(Status::Passed)
}

fn add_file(archive: &mut Archive, name: String, path: &Path, output: &Path) -> Result<(), Diagnostic> {
    archive.insert(name, (read(path)?, is_executable(path)));
    if archive.values().map(|(content, _)| content.len()).sum::<usize>() > MOST_BYTES {
        return Err(unwritable(output, format!("it would hold more than {} MB", MOST_BYTES >> 20)));
    }
    Ok(())
}

pub(super) fn read(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    Disk.read(path).map_err(|why| Diagnostic::error(format!("cannot read `{}`: {why}", path.display())))
}

fn program(named: Option<&Path>) -> Result<Vec<u8>, Diagnostic> {
    let own = || {
        std::env::current_exe().map_err(|error| Diagnostic::error(format!("cannot find this program's file: {error}")))
    };
    let path = named.map_or_else(own, |path| Ok(path.into()))?;
    let bytes = read(&path)?;
    binary::check(&bytes).map_err(|why| {
        Diagnostic::error(format!("`{}` cannot run on Gradescope: {why}", path.display()))
            .help("on x86-64 Linux, build a static `scn` with `RUSTFLAGS=\"-C target-feature=+crt-static\" cargo build --release --target x86_64-unknown-linux-gnu`, and name it with `--binary`")
    })?;
    Ok(bytes)
}

#[cfg(unix)]
fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| std::os::unix::fs::MetadataExt::mode(&file) & 0o100 != 0)
}

#[cfg(not(unix))]
fn is_executable(_: &Path) -> bool {
    false
}

/// The lines of `setup.sh` that install what the commands name, and warnings of what they cannot.
fn needs(config: &GradeConfig) -> Result<(String, Vec<Diagnostic>), Diagnostic> {
    let (mut lines, mut warnings) = (IndexSet::new(), IndexSet::new());
    for command in config.commands().chain(config.solution.iter().map(|solution| &solution.words)) {
        let words: Vec<_> = command.iter().map(|word| word.to_string_lossy()).collect();
        let is_elsewhere = |word: &str| {
            word.starts_with("../")
                || (Path::new(word).is_absolute()
                    && !word.starts_with("/usr/bin/")
                    && !word.starts_with("/bin/")
                    && Path::new(word).exists())
        };
        if let Some(word) = words.iter().find(|word| is_elsewhere(word)) {
            let error =
                Diagnostic::error(format!("the command names {}, which will not be on Gradescope", quote(word)));
            return Err(error
                .help("a command runs in the submission's folder; `files` under `[grade]` puts your own files there"));
        }
        let names: Vec<&str> = words.iter().flat_map(|word| word.split([' ', ';', '&', '|', '/'])).collect();
        let known = PACKAGES.iter().filter(|(program, _)| names.contains(program));
        lines.extend(known.map(|(program, package)| format!("need {program} {package}\n")));
        let first = words[0].trim_start_matches("/usr").trim_start_matches("/bin/");
        if !first.contains('/')
            && !["sh", "bash", "env"].contains(&first)
            && PACKAGES.iter().all(|(program, _)| *program != first)
        {
            warnings.insert(
                Diagnostic::error(format!("`setup.sh` does not install {}", quote(first)))
                    .help("add a line for it to that file in the zip")
                    .warning(),
            );
        }
    }
    Ok((lines.into_iter().collect(), warnings.into_iter().collect()))
}

fn name_in(folder: &str, path: &Path) -> String {
    path.iter().fold(folder.into(), |name: String, part| format!("{name}/{}", part.to_string_lossy()))
}

/// Each file that was read, with its name in the archive. They keep their places relative to each other.
fn scenario_places(job: &Job) -> Result<BTreeMap<PathBuf, String>, Diagnostic> {
    let paths = job.sources().paths_read();
    for source in
        paths.iter().filter(|path| has_extension(path, "scn")).filter_map(|path| job.sources().open(path).ok())
    {
        let names = files_named(&source).into_iter().chain(parse_file(&source).imports().cloned().collect::<Vec<_>>());
        if let Some(name) = names.into_iter().find(|name| Path::new(&name.text).has_root()) {
            return Err(Diagnostic::at(&name.span, "this path will not be on Gradescope")
                .help("write it relative to this file"));
        }
    }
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

/// What `readable` lists, as it is written.
fn readable(config: &Config) -> Vec<String> {
    let folder = config.file.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
    let written = |path: &PathBuf| {
        let is_relative = path.is_relative() || folder.is_absolute();
        path.strip_prefix(folder).ok().filter(|_| is_relative).unwrap_or(path).to_string_lossy().into_owned()
    };
    config.grade.readable.iter().map(written).collect()
}

fn settings(config @ Config { limits, grade, .. }: &Config, paths: &[&str], has_files: bool) -> String {
    let words = |words: &Vec<OsString>| {
        Value::from(words.iter().map(|word| word.to_string_lossy().into_owned()).collect::<Vec<_>>())
    };
    let table = |entries: Vec<(&str, Option<Value>)>| -> Table {
        entries.into_iter().filter_map(|(key, value)| Some((key.into(), value?))).collect()
    };
    let of_language = |Language { when, command, build }: &Language| {
        let when = (!when.is_empty()).then(|| when.iter().map(|pattern| pattern.as_str()).collect::<Vec<_>>().into());
        vec![("when", when), ("command", command.as_ref().map(words)), ("build", build.as_ref().map(words))]
    };
    let languages: Vec<Table> = grade.languages.iter().map(of_language).map(table).collect();
    let number = |number: usize| Some(Value::from(number as i64)).filter(|_| number > 0);
    let mut of_grade = of_language(&grade.usual);
    of_grade.extend([
        ("timeout", grade.timeout.map(Value::from)),
        ("deadline", Some(grade.deadline.unwrap_or(DEADLINE).into())),
        ("files", has_files.then(|| vec!["files"].into())),
        ("explain", grade.explain.map(Value::from)),
        ("hidden_visibility", grade.hidden_visibility.map(Value::from)),
        ("fresh", number(grade.fresh)),
        ("probe", number(grade.probe)),
        ("seed", (!grade.seed.is_empty()).then(|| grade.seed.as_str().into())),
        ("solution", grade.solution.as_ref().map(|solution| words(&solution.words))),
        ("confine", Some(true.into())),
        ("memory", number(grade.memory.unwrap_or(MEGABYTES.into()) as usize)),
        ("readable", (!grade.readable.is_empty()).then(|| readable(config).into())),
        ("language", (!languages.is_empty()).then(|| languages.into())),
    ]);
    let of_limits = vec![
        ("expanded", i64::try_from(limits.expanded).ok().map(Value::from)),
        ("seconds", Some(limits.seconds.into())),
        ("megabytes", Some(limits.megabytes.min(MEGABYTES.into()).into())),
    ];
    let all = vec![
        ("paths", Some(paths.to_vec().into())),
        ("limits", Some(table(of_limits).into())),
        ("grade", Some(table(of_grade).into())),
    ];
    table(all).to_string()
}

fn zipped(archive: &Archive) -> zip::result::ZipResult<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, (content, is_program)) in archive {
        let options = SimpleFileOptions::default().compression_level(Some(1)).last_modified_time(DateTime::default());
        zip.start_file(name, options.unix_permissions(if *is_program { 0o755 } else { 0o644 }))?;
        zip.write_all(content)?;
    }
    Ok(zip.finish()?.into_inner())
}
