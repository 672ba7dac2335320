//! The `scn.toml` of an autograder, and that of a handout.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use toml::{Table, Value};

use crate::grade::course::{Course, Language};

/// Gradescope gives up after 10 minutes, and its default machine has 768 MB.
const DEADLINE: f64 = 420.0;
const MEGABYTES: u32 = 512;

/// What `readable` lists, as it is written.
pub fn readable(course: &Course) -> Vec<String> {
    let folder = course.job.config_path().and_then(|file| file.parent()).unwrap_or(Path::new(""));
    let written = |path: &PathBuf| {
        let is_relative = path.is_relative() || folder.is_absolute();
        path.strip_prefix(folder).ok().filter(|_| is_relative).unwrap_or(path).to_string_lossy().into_owned()
    };
    course.settings.readable.iter().map(written).collect()
}

/// The keys of a table with their values. A key without one is left out.
type Entries = Vec<(&'static str, Option<Value>)>;

/// The course's settings, fitted to Gradescope. `paths` name the scenarios in the zip, which may have a folder `files`.
pub fn text(course: &Course, paths: &[&str], has_files: bool) -> String {
    let grade = &course.settings;
    let own = vec![
        ("deadline", Some(grade.deadline.unwrap_or(DEADLINE).into())),
        ("hidden_visibility", grade.hidden_visibility.map(Value::from)),
        ("fresh", number(grade.fresh)),
        ("probe", number(grade.probe)),
        ("seed", (!grade.seed.is_empty()).then(|| grade.seed.as_str().into())),
        ("solution", grade.solution.as_ref().map(|solution| words(&solution.words))),
        ("confine", Some(true.into())),
        ("memory", number(grade.memory.unwrap_or(MEGABYTES.into()) as usize)),
        ("readable", (!grade.readable.is_empty()).then(|| readable(course).into())),
    ];
    document(course, paths, has_files, own, MEGABYTES.into())
}

/// Only how programs are run. Probes that the `solution` has to veto are left out with it.
pub fn for_students(course: &Course, has_files: bool) -> String {
    let probes = number(course.settings.probe).filter(|_| course.settings.solution.is_none());
    document(course, &["scenarios"], has_files, vec![("probe", probes)], f64::INFINITY)
}

/// The keys that every export has, with its `own` under `[grade]`.
fn document(course: &Course, paths: &[&str], has_files: bool, own: Entries, most_megabytes: f64) -> String {
    let (limits, grade) = (&course.job.checker.runner.limits, &course.settings);
    let languages: Vec<Table> = grade.languages.iter().map(of_language).map(table).collect();
    let mut of_grade = of_language(&grade.default_language);
    of_grade.extend([
        ("python", grade.python.as_deref().map(words)),
        ("timeout", grade.timeout.map(Value::from)),
        ("files", has_files.then(|| vec!["files"].into())),
        ("explain", grade.explain.map(Value::from)),
        ("language", (!languages.is_empty()).then(|| languages.into())),
    ]);
    of_grade.extend(own);
    let of_limits = vec![
        ("expanded", i64::try_from(limits.expanded).ok().map(Value::from)),
        ("seconds", Some(limits.seconds.into())),
        ("megabytes", Some(limits.megabytes.min(most_megabytes).into())),
    ];
    let all = vec![
        ("paths", Some(paths.to_vec().into())),
        ("limits", Some(table(of_limits).into())),
        ("grade", Some(table(of_grade).into())),
    ];
    table(all).to_string()
}

fn of_language(Language { when, command, build }: &Language) -> Entries {
    let when = (!when.is_empty()).then(|| when.iter().map(|pattern| pattern.as_str()).collect::<Vec<_>>().into());
    vec![("when", when), ("command", command.as_deref().map(words)), ("build", build.as_deref().map(words))]
}

fn table(entries: Entries) -> Table {
    entries.into_iter().filter_map(|(key, value)| Some((key.into(), value?))).collect()
}

fn words(words: &[OsString]) -> Value {
    words.iter().map(|word| word.to_string_lossy().into_owned()).collect::<Vec<_>>().into()
}

fn number(number: usize) -> Option<Value> {
    (number > 0).then(|| (number as i64).into())
}
